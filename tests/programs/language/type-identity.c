// Types with the same values may still be different types.
// property: assertions
// expect: TRUE

#include <assert.h>
#include <stdarg.h>

#define HAS_TYPE(value, type) _Generic(value, type: 1, default: 0)

enum colour { RED };
enum shape { ROUND };
enum { LARGE = 0x80000000LL, LARGE_SIZE = sizeof LARGE };
typedef char size;

static _Float32 unpromoted(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    return va_arg(arguments, _Float32);
}

static int (*row_of(int size))[2] {
    static int rows[2][2];
    return rows + size;
}

int main(void) {
    enum colour colour = RED;
    assert(HAS_TYPE(colour, unsigned) && !HAS_TYPE(colour, enum shape));
    assert(HAS_TYPE(colour + 1, enum shape) && !HAS_TYPE((enum colour)0u, enum shape));
    assert(!__builtin_types_compatible_p(enum colour *, enum shape *));
    assert(LARGE_SIZE == 8 && sizeof LARGE == 4);

    assert(!HAS_TYPE(1.0f64, double) && HAS_TYPE(1.0 + 1.0f64, _Float64));
    assert(HAS_TYPE(1.0f32x + 1.0, double) && HAS_TYPE((__float80)1, long double));
    assert(unpromoted(1, 2.5f32) == 2.5);

    assert(row_of(1) == row_of(0) + 1 && HAS_TYPE(__func__, const char *));
    return 0;
}
