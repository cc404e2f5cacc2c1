// An fgets that fails may have written to the buffer.
// property: assertions
// expect: FALSE(unreach-call)

#include <assert.h>
#include <stdio.h>

int main(void) {
    char answer[4] = "no";
    if (!fgets(answer, sizeof answer, stdin))
        assert(answer[0] == 'n'); // violation
    return 0;
}
