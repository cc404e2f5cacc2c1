/* The parameters of main: any number of strings of any length, none of them on the heap. */

void exit(int status);

enum { MOST_STRINGS = 4, MOST_EMPTY_STRINGS = 4096 };

static int any_count(void) {
    int count = __heapmark_input((int)0);
    __heapmark_assume(count >= 0);
    return count;
}

/* Only the first strings are made. To an engine the other entries are arbitrary, which covers every
   pointer and rules out TRUE where one is followed. The concrete machine, which alone knows
   addresses, makes them empty strings. */
static void add_the_rest(char **vector, int count) {
    static char empty[MOST_EMPTY_STRINGS];
    if (!__heapmark_is_known((size_t)vector >> 8))
        return;
    if (count > MOST_EMPTY_STRINGS)
        __heapmark_unsupported("more than 4096 program arguments or environment variables");
    for (int i = MOST_STRINGS; i < count; i++)
        vector[i] = &empty[i];
    vector[count] = 0;
}

static size_t any_length(void) {
    int length = __heapmark_input((int)0);
    __heapmark_assume(length >= 0);
    return length;
}

static char *terminated(char *text, size_t length) {
    text[length] = 0;
    return text;
}

/* Builds one vector and goes on from here, as its blocks must live until the program ends. It
   has no loop, at whose head an engine would merge vectors of different lengths. */
static void start_with_vector(int count, int argc, char **argv) {
    __heapmark_assume((size_t)count < (size_t)-1 / 2 / sizeof *argv);
    int made = count > 3 ? 4 : count > 2 ? 3 : count > 1 ? 2 : count > 0 ? 1 : 0;
    char **vector;
    if (made == count) {
        vector = __heapmark_allocate_on_stack((made + 1) * sizeof *vector, sizeof *vector);
        vector[made] = 0;
    } else {
        vector = __heapmark_allocate_on_stack((count + (size_t)1) * sizeof *vector, sizeof *vector);
        add_the_rest(vector, count);
    }
    size_t n;
    if (made > 0)
        n = any_length(), vector[0] = terminated(__heapmark_allocate_on_stack(n + 1, 1), n);
    if (made > 1)
        n = any_length(), vector[1] = terminated(__heapmark_allocate_on_stack(n + 1, 1), n);
    if (made > 2)
        n = any_length(), vector[2] = terminated(__heapmark_allocate_on_stack(n + 1, 1), n);
    if (made > 3)
        n = any_length(), vector[3] = terminated(__heapmark_allocate_on_stack(n + 1, 1), n);

    if (__heapmark_main_parameters() == 2)
        exit(__heapmark_call_main(argc, vector, (char **)0));
    else if (argv)
        exit(__heapmark_call_main(argc, argv, vector));
    else
        start_with_vector(any_count(), argc, vector);
}

void __heapmark_start_with_arguments(void) {
    int argc = any_count();
    if (__heapmark_main_parameters() == 1)
        exit(__heapmark_call_main(argc, (char **)0, (char **)0));
    else
        start_with_vector(argc, argc, 0);
}
