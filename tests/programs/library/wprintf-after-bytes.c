// Wide output fails on a stream that has had bytes.
// property: assertions
// expect: UNKNOWN

#include <assert.h>
#include <stdio.h>
#include <wchar.h>

int main(void) {
    puts("narrow");
    assert(wprintf(L"wide") == 4);
    return 0;
}
