/* ctype.h, as macros and as functions, and wctype.h. */

#include <ctype.h>
#include <stdio.h>
#include <wchar.h>
#include <wctype.h>

#define SHOW(class) \
    putchar('0' + !!is##class(c) + 2 * !!(is##class)(c) + 4 * !!isw##class(c))

int main(void) {
    for (int c = EOF; c < 256; c++) {
        SHOW(alnum), SHOW(alpha), SHOW(blank), SHOW(cntrl), SHOW(digit), SHOW(graph);
        SHOW(lower), SHOW(print), SHOW(punct), SHOW(space), SHOW(upper), SHOW(xdigit);
        printf(" %x %d %d %d %d %d\n", (*__ctype_b_loc())[c], (tolower)(c), (toupper)(c),
               (*__ctype_tolower_loc())[c], (*__ctype_toupper_loc())[c], (int)towupper(c));
    }
    for (int c = -128; c < EOF; c++)
        printf("%d %d %d %d\n", (tolower)(c), (toupper)(c), (int)towlower(c), (int)towupper(c));
    printf("%d %d\n", wcscasecmp(L"a", L"D"), wcscasecmp(L"\xffffffe9", L"\xe9") != 0);
    return 0;
}
