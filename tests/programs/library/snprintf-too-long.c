// snprintf fails if the length is no int.
// property: assertions
// expect: FALSE(unreach-call)

#include <assert.h>
#include <limits.h>
#include <stdio.h>

int main(void) {
    assert(snprintf(NULL, 0, "%*s and more", INT_MAX, "") != -1); // violation
    return 0;
}
