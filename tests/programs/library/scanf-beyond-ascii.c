// scanf may meet a byte that is no character, after it has written some.
// property: assertions
// expect: UNKNOWN

#include <assert.h>
#include <stdio.h>
#include <wchar.h>

int main(void) {
    wchar_t word[4] = L"";
    if (scanf("%3ls", word) != 1)
        assert(word[0] == 0);
    return 0;
}
