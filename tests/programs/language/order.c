// Where C leaves the order of evaluation open, these choices are gcc's too.
// property: assertions
// expect: TRUE

#include <assert.h>

static struct counter { int count; } counter;

static int tick(void) {
    return counter.count++;
}

static int count_of(int ignored, struct counter copy) {
    return copy.count;
}

static int second(int ignored, int value) {
    return value;
}

int main(void) {
    int cells[3] = {0}, n = 1, word = 5;
    cells[tick()] = counter.count;
    cells[tick()] += counter.count;
    cells[tick()] = counter.count + 10;
    assert(cells[0] == 1 && cells[1] == 2 && cells[2] == 12);
    assert(count_of(tick(), counter) == 4);
    assert(__sync_bool_compare_and_swap(&word, tick(), tick()) && word == 4);
    struct { int low : 8; } fields[1];
    fields[0 * tick()].low = counter.count;
    assert(fields[0].low == 6);
    assert(!__builtin_sub_overflow(tick(), counter.count, (tick(), &word)) && word == -1);

    assert(2 * n - ({ n = 3; 0; }) == 2);
    assert(second(({ n = 4; 0; }), -n) == -3);
    assert(n - ({ n = 5; 0; }) == 5);
    return 0;
}
