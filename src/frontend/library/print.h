/* The parts of the printf family. */

/* Where formatted text goes. */
struct sink {
    enum { TO_BUFFER, TO_OUTPUT, TO_NOWHERE } kind;
    /* Whether numbers are worked out. If not, the count is approximate. */
    _Bool is_exact;
    int unit;
    char *buffer;
    /* The characters that the buffer takes before its terminator, or -1 if nothing limits them. */
    size_t room;
    size_t count;
    /* If the count is exact, whether it has overflowed. If not, whether an error is possible. */
    _Bool fails;
    /* A place for one byte, which as a local variable would take a serial on one side only. */
    char byte;
};

/* One conversion. The precision is negative if there is none. */
struct conversion {
    _Bool left, zeros, alternate, is_long;
    char positive_sign, sign;
    int width, precision, size, letter;
};

int __heapmark_print(struct sink *sink, const void *format, va_list arguments);
void __heapmark_approximate_count(struct sink *sink);
void __heapmark_emit(struct sink *sink, const void *text, size_t length, int unit);
void __heapmark_repeat(struct sink *sink, char character, size_t count);
size_t __heapmark_begin_field(struct sink *sink, struct conversion *, size_t length);
size_t __heapmark_lead(struct sink *sink, struct conversion *conversion, _Bool minus, size_t size);
void __heapmark_print_float(struct sink *sink, struct conversion *conversion, long double value);
