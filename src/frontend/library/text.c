/* What all models of text share. */

size_t __heapmark_length(const void *text, size_t limit, int unit) {
    if (unit == NARROW)
        return __heapmark_find_zero(text, limit, 1, 0);
    return __heapmark_find_zero(text, limit, 4, 0);
}

/* The length, for a function that may stop sooner and so needs no terminator. */
size_t __heapmark_farthest(const void *text, size_t limit, int unit) {
    if (unit == NARROW)
        return __heapmark_find_zero(text, limit, 1, 1);
    return __heapmark_find_zero(text, limit, 4, 1);
}

/* The size of so many characters, or one that no object has if that would wrap. */
size_t __heapmark_bytes(size_t count, int unit) {
    return unit == NARROW ? count : count * WIDE | -(size_t)(count > (size_t)-1 / WIDE);
}

int __heapmark_character(const void *text, size_t index, int unit) {
    if (unit == NARROW)
        return ((const unsigned char *)text)[index];
    return ((const wchar_t *)text)[index];
}

void __heapmark_set_character(void *text, size_t index, int unit, int character) {
    if (unit == NARROW)
        ((char *)text)[index] = character;
    else
        ((wchar_t *)text)[index] = character;
}

enum { EXACT_PREFIX = 16 };

/* Whether a scan should approximate the rest. Each unknown character costs a branch, so only the
   first few are followed, which is enough to find inputs that replay. */
_Bool __heapmark_gives_up(size_t index, int character) {
    return !__heapmark_is_known(index) ||
           (index >= EXACT_PREFIX && !__heapmark_is_known(character));
}

/* Wherever a scan from `first` may stop: as late as the terminator or the limit. */
size_t __heapmark_some_index(const void *text, size_t first, size_t limit, int unit) {
    size_t length = __heapmark_farthest(text, limit, unit);
    size_t index = __heapmark_approximation((size_t)0);
    __heapmark_assume(index >= first);
    __heapmark_assume(index <= length);
    return index;
}
