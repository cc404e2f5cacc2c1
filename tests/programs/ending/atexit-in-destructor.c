// A handler that a destructor registers runs too.
// property: unreach-call
// expect: UNKNOWN

#include <heapmark.h>
#include <stdlib.h>

__attribute__((destructor)) static void finish(void) {
    atexit(reach_error);
}

int main(void) {
    return 0;
}
