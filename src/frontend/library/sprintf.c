/* Formatted output to memory. A va_list needs no va_end here. */

void *malloc(size_t size);

/* A size of zero leaves the buffer alone, and one of -1 sets no limit. */
static int print(void *buffer, size_t size, const void *format, int unit, va_list arguments) {
    struct sink sink = {TO_BUFFER, 1, unit, buffer, size == (size_t)-1 ? size : size - 1};
    if (size == 0)
        sink.kind = TO_NOWHERE;
    int result = __heapmark_print(&sink, format, arguments);
    if (size != 0) {
        _Bool is_cut = size != (size_t)-1 && sink.count > sink.room;
        __heapmark_set_character(buffer, is_cut ? sink.room : sink.count, unit, 0);
    }
    return result;
}

int vswprintf(wchar_t *buffer, size_t size, const wchar_t *format, va_list arguments) {
    size_t count = print(buffer, size, format, WIDE, arguments);
    return count | -(size_t)(count >= size);
}

int vasprintf(char **result, const char *format, va_list arguments) {
    va_list measured;
    __builtin_va_copy(measured, arguments);
    int length = print(0, 0, format, NARROW, measured);
    char *buffer = length < 0 ? 0 : malloc(length + (size_t)1);
    if (!buffer)
        return -1;
    *result = buffer;
    return print(buffer, -1, format, NARROW, arguments);
}

int vsprintf(char *buffer, const char *format, va_list arguments) {
    return print(buffer, -1, format, NARROW, arguments);
}

int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments) {
    return print(buffer, size, format, NARROW, arguments);
}

int sprintf(char *buffer, const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return print(buffer, -1, format, NARROW, arguments);
}

int snprintf(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return print(buffer, size, format, NARROW, arguments);
}

int swprintf(wchar_t *buffer, size_t size, const wchar_t *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return vswprintf(buffer, size, format, arguments);
}

int asprintf(char **result, const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return vasprintf(result, format, arguments);
}
