// An argument may start at any address.
// property: valid-memsafety
// expect: FALSE(valid-deref)
// configs: default symbolic bmc

#include <stdint.h>

int main(int argc, char **argv) {
    char head[4];
    if (argc > 1)
        head[(uintptr_t)argv[1] & 7] = 0; // violation
    return 0;
}
