// glibc's sscanf clears errno when it finds only white space.
// property: assertions
// expect: FALSE(unreach-call)

#include <assert.h>
#include <errno.h>
#include <stdio.h>

int main(void) {
    int number;
    errno = EDOM;
    sscanf(" ", "%d", &number);
    assert(errno == EDOM);
    return 0;
}
