/* Comparing strings and ranges. As in glibc, bytes give their difference. */

unsigned towlower(unsigned character);

enum comparison { RANGES, STRINGS, STRINGS_IGNORING_CASE };

static int compare(const void *left, const void *right, size_t limit, int unit, int how) {
    if (how == RANGES) {
        __heapmark_probe_read(left, __heapmark_bytes(limit, unit));
        __heapmark_probe_read(right, __heapmark_bytes(limit, unit));
    }
    _Bool gives_difference = unit == NARROW || how == STRINGS_IGNORING_CASE;
    for (size_t i = 0; i < limit; i++) {
        int first = __heapmark_character(left, i, unit);
        int second = __heapmark_character(right, i, unit);
        if (__heapmark_gives_up(i, first) && __heapmark_gives_up(i, second)) {
            if (how != RANGES) {
                __heapmark_farthest(left, limit, unit);
                __heapmark_farthest(right, limit, unit);
            }
            return __heapmark_approximation((int)0);
        }
        if (how == STRINGS_IGNORING_CASE) {
            first = towlower(first);
            second = towlower(second);
        }
        if (first != second)
            return gives_difference ? first - second : (first > second) - (first < second);
        if (how != RANGES && (__heapmark_is_known(first) ? first : second) == 0)
            break;
    }
    return 0;
}

int strcmp(const char *left, const char *right) {
    return compare(left, right, -1, NARROW, STRINGS);
}

int strcoll(const char *left, const char *right) {
    return compare(left, right, -1, NARROW, STRINGS);
}

int wcscoll(const wchar_t *left, const wchar_t *right) {
    return compare(left, right, -1, WIDE, STRINGS);
}

int wcscmp(const wchar_t *left, const wchar_t *right) {
    return compare(left, right, -1, WIDE, STRINGS);
}

int strncmp(const char *left, const char *right, size_t limit) {
    return compare(left, right, limit, NARROW, STRINGS);
}

int wcsncmp(const wchar_t *left, const wchar_t *right, size_t limit) {
    return compare(left, right, limit, WIDE, STRINGS);
}

int strcasecmp(const char *left, const char *right) {
    return compare(left, right, -1, NARROW, STRINGS_IGNORING_CASE);
}

int strncasecmp(const char *left, const char *right, size_t limit) {
    return compare(left, right, limit, NARROW, STRINGS_IGNORING_CASE);
}

int wcscasecmp(const wchar_t *left, const wchar_t *right) {
    return compare(left, right, -1, WIDE, STRINGS_IGNORING_CASE);
}

int wcsncasecmp(const wchar_t *left, const wchar_t *right, size_t limit) {
    return compare(left, right, limit, WIDE, STRINGS_IGNORING_CASE);
}

int memcmp(const void *left, const void *right, size_t size) {
    return compare(left, right, size, NARROW, RANGES);
}

int bcmp(const void *left, const void *right, size_t size) {
    return compare(left, right, size, NARROW, RANGES);
}

int wmemcmp(const wchar_t *left, const wchar_t *right, size_t count) {
    return compare(left, right, count, WIDE, RANGES);
}
