// fgets can give the start of a line and meet an error.
// property: assertions
// expect: FALSE(unreach-call)

#include <assert.h>
#include <stdio.h>

int main(void) {
    char line[16];
    if (fgets(line, sizeof line, stdin))
        assert(!ferror(stdin)); // violation
    return 0;
}
