/* Numbers from text, and sscanf. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

static void integer(const char *text, int base) {
    char *end;
    errno = 0;
    long value = strtol(text, &end, base);
    printf("%ld %d %d, ", value, (int)(end - text), errno);
    errno = 0;
    printf("%lu ", strtoul(text, NULL, base));
    printf("%lld ", strtoll(text, NULL, base));
    printf("%llu ", strtoull(text, NULL, base));
    printf("%d\n", errno);
}

static void integers(void) {
    static const char *const texts[] = {
        "", " \t", "-", "0", " +12z", "-017", "0x", "0X1fg", "2147483647", "-2147483649",
        "4294967296", "-9223372036854775808", "9223372036854775808", "18446744073709551616",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        integer(texts[i], 0), integer(texts[i], 10), integer(texts[i], 16), integer(texts[i], 36);
        printf("%d %ld\n", atoi(texts[i]), atol(texts[i]));
    }
    printf("%ld\n", wcstol(L" -101", NULL, 2));
}

static void floats(void) {
    static const char *const texts[] = {"", ".", "-0", " 0.1", "3.e2x", "+.25e-3", "7e", "1e+"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        char *end;
        double value = strtod(texts[i], &end);
        printf("%.17g %d %.9g\n", value, (int)(end - texts[i]), strtof(texts[i], NULL));
    }
}

static void scan(const char *text) {
    int first = -9, second = -9, count = -9;
    char word[32] = "?", set[32] = "?", letters[3] = "??";
    short small = -9;
    double real = -9;
    printf("%d ", sscanf(text, "%d ,%2i%n", &first, &second, &count));
    printf("%d ", sscanf(text, "%3s %*[0-9]%[^]x]", word, set));
    printf("%d ", sscanf(text, "%hx%%%2c", &small, letters));
    printf("%d ", sscanf(text, "%lf", &real));
    printf("%d %d %d %s %s %s %d %g\n", first, second, count, word, set, letters, small, real);
}

static void dashes(void) {
    static const char *const sets[] = {"%[e-a]", "%[a-c-e]", "%[-a]", "%[a-]", "%[+--a]", "%[^-c]"};
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
        for (const char *text = ",-.abcde"; *text; text++) {
            char word[9];
            printf("%d", sscanf(text, sets[i], word));
        }
        putchar('\n');
    }
}

static void error_at_end(void) {
    static const char *const texts[] = {"", " ", "1", "1 ", "1 2", "1,"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        int first, second;
        char word[9];
        errno = ENOENT;
        sscanf(texts[i], "%d %d", &first, &second);
        printf("%d ", errno);
        errno = ENOENT;
        sscanf(texts[i], "%d,%d", &first, &second);
        printf("%d ", errno);
        errno = ENOENT;
        sscanf(texts[i], "%s%s", word, word);
        printf("%d\n", errno);
    }
}

int main(void) {
    static const char *const texts[] = {
        "", "  ", "x", "12", "-3 ,0777", "1,-5", "ff %ab", "word 42 rest]", "2.5 1 2x", "7,",
    };
    integers();
    floats();
    dashes();
    error_at_end();
    errno = 0;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        scan(texts[i]);
    unsigned byte;
    int assigned = swscanf(L"c3a9", L"%02x", &byte);
    printf("%d %u\n", assigned, byte);
    return 0;
}
