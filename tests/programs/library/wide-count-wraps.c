// A count of wide characters whose size in bytes would wrap to one that fits.
// property: valid-memsafety
// expect: FALSE(valid-deref)

#include <wchar.h>

int main(void) {
    wchar_t name[4];
    wcsncpy(name, L"a", (size_t)-1 / sizeof(wchar_t) + 3); // violation
    return 0;
}
