// Arrays of length zero take no room, so they may lie at one address. The machine keeps them apart.
// property: unreach-call
// expect: UNKNOWN
// configs: symbolic smg bmc explicit

#include <heapmark.h>

int main(void) {
    int length = __VERIFIER_nondet_bool();
    int left[length], right[length];
    if (&left[0] == &right[0])
        reach_error();
    return 0;
}
