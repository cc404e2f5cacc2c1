/* Copying strings, without loops. */

void *malloc(size_t size);
void *memcpy(void *to, const void *from, size_t size);

/* Copies at most `limit` characters and then a terminator, whose address is the result. */
static void *copy(void *to, const void *from, size_t limit, int unit) {
    size_t length = __heapmark_length(from, limit, unit);
    memcpy(to, from, length * unit);
    __heapmark_set_character(to, length, unit, 0);
    return (char *)to + length * unit;
}

/* Writes exactly `count` characters, and returns the address of the padding. */
static void *copy_padded(void *to, const void *from, size_t count, int unit) {
    size_t size = __heapmark_length(from, count, unit) * unit;
    memcpy(to, from, size);
    __heapmark_fill((char *)to + size, 0, __heapmark_bytes(count, unit) - size);
    return (char *)to + size;
}

/* In the "C" locale a string is its own key. One that does not fit is cut short, as in glibc. */
static size_t transform(void *to, const void *from, size_t count, int unit) {
    size_t length = __heapmark_length(from, -1, unit);
    memcpy(to, from, (length < count ? length + 1 : count) * unit);
    return length;
}

static void *append(void *to, const void *from, size_t limit, int unit) {
    copy((char *)to + __heapmark_length(to, -1, unit) * unit, from, limit, unit);
    return to;
}

static void *duplicate(const void *text, size_t limit, int unit) {
    size_t length = __heapmark_length(text, limit, unit);
    void *block = malloc((length + 1) * unit);
    if (!block)
        return 0;
    __heapmark_copy(block, text, length * unit);
    __heapmark_set_character(block, length, unit, 0);
    return block;
}

char *strcpy(char *to, const char *from) {
    copy(to, from, -1, NARROW);
    return to;
}

wchar_t *wcscpy(wchar_t *to, const wchar_t *from) {
    copy(to, from, -1, WIDE);
    return to;
}

char *strncpy(char *to, const char *from, size_t count) {
    copy_padded(to, from, count, NARROW);
    return to;
}

wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t count) {
    copy_padded(to, from, count, WIDE);
    return to;
}

char *stpcpy(char *to, const char *from) {
    return copy(to, from, -1, NARROW);
}

wchar_t *wcpcpy(wchar_t *to, const wchar_t *from) {
    return copy(to, from, -1, WIDE);
}

char *stpncpy(char *to, const char *from, size_t count) {
    return copy_padded(to, from, count, NARROW);
}

wchar_t *wcpncpy(wchar_t *to, const wchar_t *from, size_t count) {
    return copy_padded(to, from, count, WIDE);
}

size_t strxfrm(char *to, const char *from, size_t count) {
    return transform(to, from, count, NARROW);
}

size_t wcsxfrm(wchar_t *to, const wchar_t *from, size_t count) {
    return transform(to, from, count, WIDE);
}

char *strcat(char *to, const char *from) {
    return append(to, from, -1, NARROW);
}

wchar_t *wcscat(wchar_t *to, const wchar_t *from) {
    return append(to, from, -1, WIDE);
}

char *strncat(char *to, const char *from, size_t limit) {
    return append(to, from, limit, NARROW);
}

wchar_t *wcsncat(wchar_t *to, const wchar_t *from, size_t limit) {
    return append(to, from, limit, WIDE);
}

char *strdup(const char *text) {
    return duplicate(text, -1, NARROW);
}

char *strndup(const char *text, size_t limit) {
    return duplicate(text, limit, NARROW);
}

wchar_t *wcsdup(const wchar_t *text) {
    return duplicate(text, -1, WIDE);
}
