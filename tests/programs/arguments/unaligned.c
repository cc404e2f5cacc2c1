// An argument may start at any address, though the concrete machine cannot be given one.
// property: valid-memsafety
// expect: UNKNOWN
// configs: default symbolic bmc

#include <stdint.h>

int main(int argc, char **argv) {
    char head[4];
    if (argc > 1)
        head[(uintptr_t)argv[1] & 7] = 0;
    return 0;
}
