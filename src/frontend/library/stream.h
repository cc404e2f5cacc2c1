/* A stream keeps no contents: what is read is arbitrary, and only standard output is shown. */

typedef struct {
    _Bool readable, writable, shown, is_unbuffered;
    _Bool at_end, failed;
    _Bool has_pushed_back;
    unsigned char pushed_back;
    /* Whether scanf has looked at the next character without taking it, and that character. */
    _Bool has_next;
    unsigned char next;
} FILE;

extern FILE *stdin, *stdout, *stderr;

void __heapmark_check_writable(FILE *stream);
void __heapmark_check_readable(FILE *stream);
int __heapmark_run_out(FILE *stream, _Bool has_run_out);
_Bool __heapmark_has_input(FILE *stream);
void __heapmark_take_next(FILE *stream, int character);
