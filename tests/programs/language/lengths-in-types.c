// A length is evaluated where its type stands, and `typeof` evaluates an operand that has one.
// property: assertions
// expect: TRUE

#include <assert.h>

static int row_bytes(int n, char (*row)[n], typeof(*row) same) {
    return sizeof *row;
}

int main(void) {
    int n = 2, steps = 0;
    char grid[3][n];
    assert(row_bytes(2, grid, grid[0]) == 2);
    assert((char *)((char(*)[n + 1]){(void *)grid} + 1) == &grid[1][1]);

    typeof(grid[steps++]) row;
    typeof((char(*)[n + 2])grid) wide;
    typeof(char[steps++]);
    assert(steps == 1 && sizeof row == 2 && sizeof *wide == 4);

    typeof(grid[0][steps++]) cell;
    assert(!__builtin_types_compatible_p(char[steps++], int));
    assert(_Generic(0, char(*)[2]: 0, default: steps) == 1);
    return 0;
}
