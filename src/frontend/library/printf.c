/* Formatted output to streams. A va_list needs no va_end here. */

/* Only the concrete machine, which alone knows addresses, has any use for the text. Elsewhere the
   arguments are checked and no more. */
static int print(FILE *stream, const void *format, int unit, va_list arguments) {
    __heapmark_check_writable(stream);
    struct sink sink = {TO_NOWHERE, __heapmark_is_known((size_t)stream >> 8), unit};
    if (sink.is_exact && stream->shown)
        sink.kind = TO_OUTPUT;
    /* Wide output fails on a stream that has had bytes, of which no record is kept. */
    sink.fails = !sink.is_exact && unit == WIDE;
    return __heapmark_print(&sink, format, arguments);
}

int vfprintf(FILE *stream, const char *format, va_list arguments) {
    return print(stream, format, NARROW, arguments);
}

int vprintf(const char *format, va_list arguments) {
    return print(stdout, format, NARROW, arguments);
}

int vfwprintf(FILE *stream, const wchar_t *format, va_list arguments) {
    return print(stream, format, WIDE, arguments);
}

int vwprintf(const wchar_t *format, va_list arguments) {
    return print(stdout, format, WIDE, arguments);
}

int printf(const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return print(stdout, format, NARROW, arguments);
}

int fprintf(FILE *stream, const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return print(stream, format, NARROW, arguments);
}

int wprintf(const wchar_t *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return print(stdout, format, WIDE, arguments);
}

int fwprintf(FILE *stream, const wchar_t *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return print(stream, format, WIDE, arguments);
}
