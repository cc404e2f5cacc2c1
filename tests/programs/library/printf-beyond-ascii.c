// printf fails on a wide character that the "C" locale lacks.
// property: assertions
// expect: UNKNOWN

#include <assert.h>
#include <stdio.h>

int main(void) {
    assert(printf("%ls", L"\u20ac") != -1);
    return 0;
}
