/* The standard streams, and the state of any stream. */

enum { EOF = -1, UNBUFFERED = 2 };

static FILE input = {.readable = 1};
static FILE output = {.writable = 1, .shown = 1};
static FILE errors = {.writable = 1};

FILE *stdin = &input;
FILE *stdout = &output;
FILE *stderr = &errors;

void __heapmark_check_writable(FILE *stream) {
    if (!stream->writable)
        __heapmark_unsupported("writing to a stream that is not open for writing");
}

int fflush(FILE *stream) {
    if (stream)
        __heapmark_probe_write(stream, sizeof *stream);
    return 0;
}

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    if (buffer)
        __heapmark_unsupported("a stream with a buffer of the program's own");
    __heapmark_probe_write(stream, sizeof *stream);
    if ((unsigned)mode > UNBUFFERED)
        return EOF;
    stream->is_unbuffered |= mode == UNBUFFERED;
    return 0;
}

void setbuf(FILE *stream, char *buffer) {
    setvbuf(stream, buffer, UNBUFFERED, 0);
}

int feof(FILE *stream) {
    return stream->at_end;
}

int ferror(FILE *stream) {
    return stream->failed;
}

void clearerr(FILE *stream) {
    stream->at_end = stream->failed = 0;
}
