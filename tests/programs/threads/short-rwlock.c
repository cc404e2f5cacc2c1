// A zeroed read-write lock gets the size of a pointer to it.
// property: valid-memsafety
// expect: FALSE(valid-deref)

#include <pthread.h>
#include <stdlib.h>

int main(void) {
    pthread_rwlock_t *lock = calloc(1, sizeof lock);
    pthread_rwlock_rdlock(lock); // violation
    free(lock);
    return 0;
}
