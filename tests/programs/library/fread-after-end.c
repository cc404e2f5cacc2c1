// A large fread goes on after the end of a file that has grown.
// property: assertions
// expect: FALSE(unreach-call)

#include <assert.h>
#include <stdio.h>

int main(void) {
    static char block[4096];
    fread(block, 1, sizeof block, stdin);
    if (feof(stdin))
        assert(fread(block, 1, sizeof block, stdin) == 0); // violation
    return 0;
}
