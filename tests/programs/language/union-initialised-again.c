// An initialiser that turns to another member of a union starts that from zero.
// property: assertions
// expect: TRUE

#include <assert.h>

union shape {
    struct { int width, height; } box;
    struct { int x, y; } point;
};

static union shape changed = {.box.width = 1, .point.y = 2};

int main(void) {
    union shape shapes[2] = {[0].box.width = 1, [1].point.y = 2, [0].box.height = 3, [1].box = {4}};
    assert(changed.point.x == 0 && changed.point.y == 2);
    assert(shapes[0].box.width == 1 && shapes[0].box.height == 3 && shapes[1].box.height == 0);
    return 0;
}
