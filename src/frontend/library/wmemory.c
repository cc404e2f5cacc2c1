/* Copying and filling ranges of wide characters. */

void *memcpy(void *to, const void *from, size_t size);

wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count) {
    return memcpy(to, from, __heapmark_bytes(count, WIDE));
}

wchar_t *wmempcpy(wchar_t *to, const wchar_t *from, size_t count) {
    return wmemcpy(to, from, count) + count;
}

wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) {
    __heapmark_copy(to, from, __heapmark_bytes(count, WIDE));
    return to;
}

/* Doubles the filled part until it is complete. Where the count is not known, the range is left
   arbitrary. */
wchar_t *wmemset(wchar_t *to, wchar_t character, size_t count) {
    __heapmark_scramble(to, __heapmark_bytes(count, WIDE));
    if (__heapmark_is_known(character) && character == 0) {
        __heapmark_fill(to, 0, __heapmark_bytes(count, WIDE));
    } else if (__heapmark_is_known(count) && count > 0) {
        size_t done = 1;
        *to = character;
        for (; __heapmark_is_known(done) && done <= count / 2; done *= 2)
            __heapmark_copy(to + done, to, done * WIDE);
        if (__heapmark_is_known(done))
            __heapmark_copy(to + done, to, (count - done) * WIDE);
    }
    return to;
}
