// strncmp stops within an array that has no terminator, further on than the model follows it.
// property: assertions
// expect: UNKNOWN
// configs: symbolic smg bmc

#include <assert.h>
#include <heapmark.h>
#include <string.h>

int main(void) {
    char field[20], key[20];
    for (int i = 0; i < 20; i++)
        field[i] = key[i] = __VERIFIER_nondet_char() | 1;
    key[18] = 0;
    assert(strncmp(field, key, 32) == 0 || field[18] != 'M');
    return 0;
}
