// A number that starts with a digit may still fail to match, as "0x" does.
// property: assertions
// expect: FALSE(unreach-call)

#include <assert.h>
#include <stdio.h>

int main(void) {
    double number;
    scanf("%*[^0]");
    if (!feof(stdin) && !ferror(stdin))
        assert(scanf("%lf", &number) == 1); // violation
    return 0;
}
