/* Sorting and searching arrays. */

typedef int comparison(const void *left, const void *right);

/* Merge sort, which compares the same pairs as glibc's does, but in place. */
static void sort(char *base, size_t count, size_t size, comparison *compare, char *spare) {
    size_t half = count / 2;
    if (half > 1)
        sort(base, half, size, compare, spare);
    if (count - half > 1)
        sort(base + half * size, count - half, size, compare, spare);
    for (size_t left = 0, right = half; left < right && right < count; left++) {
        char *first = base + left * size, *second = base + right * size;
        if (compare(first, second) > 0) {
            __heapmark_copy(spare, second, size);
            __heapmark_copy(first + size, first, (right - left) * size);
            __heapmark_copy(first, spare, size);
            right++;
        }
    }
}

void qsort(void *array, size_t count, size_t size, comparison *compare) {
    sort(array, count, size, compare, __builtin_alloca(size));
}

void *bsearch(const void *key, const void *array, size_t count, size_t size, comparison *compare) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        char *element = (char *)array + middle * size;
        int order = compare(key, element);
        if (order == 0)
            return element;
        if (order > 0)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}
