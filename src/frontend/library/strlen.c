/* The lengths of strings. */

size_t strlen(const char *text) {
    return __heapmark_find_zero(text, (size_t)-1, 1, 0);
}

size_t strnlen(const char *text, size_t limit) {
    return __heapmark_find_zero(text, limit, 1, 0);
}

size_t wcslen(const int *text) {
    return __heapmark_find_zero(text, (size_t)-1, 4, 0);
}

size_t wcsnlen(const int *text, size_t limit) {
    return __heapmark_find_zero(text, limit, 4, 0);
}
