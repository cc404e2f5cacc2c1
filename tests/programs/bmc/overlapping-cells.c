// A loop changes a pointer in one block, and a number within the same bytes of another.
// property: assertions
// expect: FALSE(unreach-call)
// configs: bmc

#include <assert.h>
#include <heapmark.h>
#include <stdlib.h>

char text[2];

int main(void) {
    char **cursor = malloc(sizeof *cursor);
    short *counts = malloc(2 * sizeof *counts);
    counts[1] = 0;
    while (__VERIFIER_nondet_bool()) {
        *cursor = text + ++counts[1] % 2;
        assert(counts[1] < 3000); // violation
    }
    return 0;
}
