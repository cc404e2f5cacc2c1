// A constant array is read-only even without an initialiser.
// property: valid-memsafety
// expect: FALSE(valid-deref)

static const int zeros[4];

int main(void) {
    int *cell = (int *)zeros;
    *cell = 1; // violation
    return 0;
}
