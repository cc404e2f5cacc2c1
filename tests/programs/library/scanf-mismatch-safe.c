// What scanf fails to read as a number is no digit, and may be a last minus sign.
// property: assertions
// expect: TRUE

#include <assert.h>
#include <stdio.h>

int main(void) {
    int number;
    if (scanf("%d", &number) == 0 && !ferror(stdin)) {
        int next = getchar();
        assert(next < '0' || next > '9');
    }
    return 0;
}
