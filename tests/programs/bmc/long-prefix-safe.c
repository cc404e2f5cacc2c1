// A model that follows the first laps of its loop exactly, and would approximate later ones.
// property: valid-memsafety
// expect: TRUE
// configs: bmc

#include <heapmark.h>
#include <string.h>

int main(void) {
    char line[13], flags[4];
    __VERIFIER_nondet_memory(line, 12);
    line[12] = 0;
    int at = strncmp(line, "Content-Type", 12) == 0 ? 2 : 3;
    flags[at] = 1;
    return 0;
}
