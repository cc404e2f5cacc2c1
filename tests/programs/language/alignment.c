// What an attribute aligns depends on where it stands.
// property: assertions
// expect: TRUE

#include <assert.h>
#include <stddef.h>

#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define PACKED __attribute__((packed))

int lowered ALIGNED(2);
extern int declared_twice;
int declared_twice ALIGNED(2);
typedef int wide ALIGNED(32);
extern wide by_type;
int by_type;

struct anonymous { char c; PACKED ALIGNED(16) struct { int plain; }; _Alignas(16) struct { int far; }; };
struct pointers { char c; int *ALIGNED(2) near; int *ALIGNED(64) *plain; };
struct unpacked { char c; int *PACKED plain; };

#pragma pack(push, 0x2u)
#pragma pack(3)
#pragma pack(pop, 1)
#pragma pack 1
struct bounded { char c; int i; };
#pragma pack(pop)

int main(void) {
    int local ALIGNED(1);
    static int kept ALIGNED(1);
    assert(__alignof__(lowered) == 2 && __alignof__(declared_twice) == 4);
    assert(__alignof__(local) == 1 && __alignof__(kept) == 1 && __alignof__(by_type) == 32);
    assert(offsetof(struct anonymous, plain) == 4 && offsetof(struct anonymous, far) == 16);
    assert(offsetof(struct pointers, near) == 2 && sizeof(struct pointers) == 3 * sizeof(int *));
    assert(offsetof(struct unpacked, plain) == sizeof(int *) && sizeof(struct bounded) == 6);
    return 0;
}
