// A pointer comes back to an object that it had left before the laps that induction looks at.
// property: assertions
// expect: FALSE(unreach-call)
// configs: bmc

#include <assert.h>
#include <heapmark.h>

int idle, busy;

int main(void) {
    int *now = &busy, *before = &busy;
    for (int i = 0; __VERIFIER_nondet_bool(); i++) {
        if (i == 3000)
            assert(before != &busy); // violation
        before = now;
        if (i == 0)
            now = &idle;
        if (i == 150)
            now = &busy;
    }
    return 0;
}
