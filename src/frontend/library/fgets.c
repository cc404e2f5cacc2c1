/* Reading from streams. Any read may meet the end, which lasts, or an error, which need not. */

extern int errno;
void *realloc(void *old, size_t size);

enum { EOF = -1, EAGAIN = 11, LEAST_BUFFER = 1024, LONGEST_LINE = 0x3fffffff };

/* Records why the input has run out, if it has, and gives the error or zero. It does not branch. */
int __heapmark_run_out(FILE *stream, _Bool has_run_out) {
    int error = __heapmark_input((unsigned char)0) & -has_run_out;
    stream->at_end |= has_run_out & (error == 0);
    stream->failed |= error != 0;
    errno = error | (errno & -(error == 0));
    return error;
}

void __heapmark_check_readable(FILE *stream) {
    if (!stream->readable)
        __heapmark_unsupported("reading from a stream that is not open for reading");
    if (stream->has_pushed_back)
        __heapmark_unsupported("reading more than one character after ungetc");
}

_Bool __heapmark_has_input(FILE *stream) {
    __heapmark_check_readable(stream);
    _Bool runs_out = __heapmark_input((_Bool)0);
    __heapmark_assume((!runs_out | !stream->has_next) & (runs_out | !stream->at_end));
    if (runs_out) {
        stream->has_next = 0;
        __heapmark_run_out(stream, !stream->at_end);
        return 0;
    }
    stream->at_end = 0;
    return 1;
}

/* The first character of a read is the one that the last read has looked at, if any. */
void __heapmark_take_next(FILE *stream, int character) {
    __heapmark_assume(!stream->has_next | (character == stream->next));
    stream->has_next = stream->next = 0;
}

int fgetc(FILE *stream) {
    if (stream->has_pushed_back) {
        stream->has_pushed_back = 0;
        return stream->pushed_back;
    }
    if (!__heapmark_has_input(stream))
        return EOF;
    unsigned char value = __heapmark_input((unsigned char)0);
    __heapmark_take_next(stream, value);
    return value;
}

int ungetc(int character, FILE *stream) {
    if (character == EOF)
        return EOF;
    if (stream->has_pushed_back)
        __heapmark_unsupported("pushing back more than one character");
    stream->has_pushed_back = 1;
    stream->at_end = 0;
    return stream->pushed_back = character;
}

static size_t any_length(size_t most) {
    size_t length = __heapmark_input((size_t)0);
    __heapmark_assume(length >= 1);
    __heapmark_assume(length <= most);
    return length;
}

static void receive(FILE *stream, char *to, size_t length) {
    __heapmark_scramble(to, length);
    if (stream->has_next)
        __heapmark_take_next(stream, (unsigned char)*to);
}

/* Stores characters with no newline before the last, and says whether that is one. */
static _Bool receive_line(FILE *stream, char *line, size_t length) {
    receive(stream, line, length);
    for (size_t i = 0; __heapmark_is_known(length - i) && i < length - 1; i++)
        __heapmark_assume(line[i] != '\n');
    return line[length - 1] == '\n';
}

/* As in glibc, an error within a line loses it, unless the error says to try again. */
char *fgets(char *line, int size, FILE *stream) {
    if (size <= 0)
        return 0;
    if (size == 1) {
        *line = 0;
        return line;
    }
    if (!__heapmark_has_input(stream))
        return 0;
    size_t length = any_length(size - 1);
    _Bool is_whole = receive_line(stream, line, length);
    int error = __heapmark_run_out(stream, !is_whole & (length < (size_t)size - 1));
    if ((error != 0) & (error != EAGAIN))
        return 0;
    line[length] = 0;
    return line;
}

char *gets(char *line) {
    if (!__heapmark_has_input(stdin))
        return 0;
    size_t length = any_length(LONGEST_LINE);
    _Bool has_text = __heapmark_input((_Bool)0);
    if (has_text) {
        __heapmark_assume(!receive_line(stdin, line, length));
        if (__heapmark_run_out(stdin, __heapmark_input((_Bool)0)))
            return 0;
        line[length] = 0;
    } else {
        __heapmark_take_next(stdin, '\n');
        *line = 0;
    }
    return line;
}

/* As in glibc, an earlier error stops it, and else an empty buffer is allocated even if nothing
   can be read. */
long getline(char **line, size_t *size, FILE *stream) {
    if (stream->failed)
        return -1;
    if (!*line || *size == 0) {
        *line = realloc(0, *size = 120);
        if (!*line)
            return -1;
    }
    if (!__heapmark_has_input(stream))
        return -1;
    size_t length = any_length(LONGEST_LINE);
    if (length >= *size) {
        size_t new_size = __heapmark_input((size_t)0);
        __heapmark_assume(new_size > length);
        char *grown = realloc(*line, new_size);
        if (!grown)
            return -1;
        *line = grown;
        *size = new_size;
    }
    __heapmark_run_out(stream, !receive_line(stream, *line, length));
    (*line)[length] = 0;
    return length;
}

/* A read that glibc does not take through its buffer goes on after the end: the file may grow. */
size_t fread(void *to, size_t size, size_t count, FILE *stream) {
    if (size == 0 || count == 0)
        return 0;
    _Bool was_at_end = stream->at_end;
    stream->at_end &= !stream->is_unbuffered & (size * count < LEAST_BUFFER);
    _Bool has_input = __heapmark_has_input(stream);
    stream->at_end |= was_at_end;
    if (!has_input)
        return 0;
    size_t length = any_length(size * count);
    receive(stream, to, length);
    __heapmark_run_out(stream, length < size * count);
    return length / size;
}

int getc(FILE *stream) {
    return fgetc(stream);
}

int _IO_getc(FILE *stream) {
    return fgetc(stream);
}

int getchar(void) {
    return fgetc(stdin);
}
