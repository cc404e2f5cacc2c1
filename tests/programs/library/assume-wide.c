// An assumption is not cut to an int.
// property: unreach-call
// expect: FALSE(unreach-call)

#include <heapmark.h>

int main(void) {
    unsigned long long flags = __VERIFIER_nondet_ulonglong();
    __VERIFIER_assume(flags & 1ULL << 32);
    reach_error(); // violation
    return 0;
}
