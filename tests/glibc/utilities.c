/* Allocation, sorting and the end of a program. */

#include <arpa/inet.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
    int key, rank;
};

static int by_key(const void *left, const void *right) {
    return ((const struct entry *)left)->key - ((const struct entry *)right)->key;
}

static void sort(int count) {
    struct entry *entries = calloc(count + 1, sizeof *entries);
    for (int i = 0; i < count; i++)
        entries[i] = (struct entry){i * 37 % 11, i};
    qsort(entries, count, sizeof *entries, by_key);
    for (int i = 0; i <= count; i++)
        printf("%d ", entries[i].key);
    for (struct entry wanted = {-1}; wanted.key < 12; wanted.key++)
        putchar(bsearch(&wanted, entries, count, sizeof wanted, by_key) ? 'y' : 'n');
    putchar('\n');
    free(entries);
}

static int aloud(const void *left, const void *right) {
    printf("%c%c ", *(const char *)left, *(const char *)right);
    return *(const char *)left - *(const char *)right;
}

static void show_comparisons(void) {
    char letters[] = "thequickbrown";
    qsort(letters, strlen(letters), 1, aloud);
    puts(letters);
}

static void allocate(void) {
    char *text = strcpy(realloc(NULL, 6), "hello");
    puts(text = realloc(text, 1000));
    text = reallocarray(text, 2, 2);
    printf("%.4s\n", text);
    printf("%d\n", realloc(text, 0) == NULL);
    void *block = aligned_alloc(256, 256);
    printf("%d\n", (int)((uintptr_t)block % 256));
    free(block);
    printf("%d\n", posix_memalign(&block, 24, 8));
    printf("%d\n", posix_memalign(&block, 64, 8));
    free(block);
}

static void last(void) {
    puts("last");
}

static void first(void) {
    puts("first");
}

int main(void) {
    sort(0), sort(1), sort(2), sort(7), sort(40);
    show_comparisons();
    printf("%d\n", setvbuf(stdin, NULL, 9, 0));
    allocate();
    printf("%x %x\n", ntohl(inet_addr("192.0.2.10")), htons(0x1234));
    atexit(last);
    atexit(first);
    exit(7);
}
