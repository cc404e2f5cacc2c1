// scanf sets errno for a number that is too large.
// property: assertions
// expect: UNKNOWN

#include <assert.h>
#include <errno.h>
#include <stdio.h>

int main(void) {
    long number;
    errno = 0;
    if (scanf("%ld", &number) == 1 && !ferror(stdin))
        assert(errno == 0);
    return 0;
}
