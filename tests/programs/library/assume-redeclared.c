// A program may declare __VERIFIER_assume as SV-COMP does, beside the header.
// property: unreach-call
// expect: TRUE

#include <heapmark.h>

extern void __VERIFIER_assume(int condition);

int main(void) {
    int number = __VERIFIER_nondet_int();
    __VERIFIER_assume(number & 256);
    if (number == 0)
        reach_error();
    return 0;
}
