/* Opening and closing files. A stream is a heap block that the library keeps within reach. */

extern int errno;

enum { MOST_FILES = 16 };

static FILE *files[MOST_FILES];
static _Bool has_written;

/* The entry that holds a stream, or else null. */
static FILE **entry_of(FILE *stream) {
    for (int i = 0; i < MOST_FILES; i++)
        if (files[i] == stream)
            return &files[i];
    return 0;
}

/* Contents are not kept, so nothing may be read that the program could have written. */
static void check_mode(const char *mode) {
    for (const char *letter = mode; *letter; letter++)
        if (*letter == '+')
            __heapmark_unsupported("a file that is open for both reading and writing");
    if (*mode != 'r' && *mode != 'w' && *mode != 'a')
        __heapmark_unsupported("fopen with an invalid mode");
    if (*mode == 'r' && has_written)
        __heapmark_unsupported("reading a file after writing one");
}

FILE *fopen(const char *path, const char *mode) {
    __heapmark_find_zero(path, (size_t)-1, 1, 0);
    check_mode(mode);
    _Bool fails = __heapmark_input((_Bool)0);
    if (fails) {
        errno = __heapmark_input((unsigned char)0) + 1;
        return 0;
    }
    FILE **entry = entry_of(0);
    if (!entry)
        __heapmark_unsupported("more than 16 open files");
    FILE *stream = *entry = __heapmark_allocate(sizeof *stream, 16);
    __heapmark_fill(stream, 0, sizeof *stream);
    stream->readable = *mode == 'r';
    stream->writable = *mode != 'r';
    has_written |= stream->writable;
    return stream;
}

FILE *fopen64(const char *path, const char *mode) {
    return fopen(path, mode);
}

int fclose(FILE *stream) {
    stream->readable = stream->writable = 0;
    FILE **entry = entry_of(stream);
    if (entry) {
        __heapmark_free(stream);
        *entry = 0;
    } else {
        __heapmark_require(stream == stdin || stream == stdout || stream == stderr);
    }
    return 0;
}
