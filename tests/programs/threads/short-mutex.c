// A zeroed mutex gets the size of a pointer to it.
// property: valid-memsafety
// expect: FALSE(valid-deref)

#include <pthread.h>
#include <stdlib.h>

int main(void) {
    pthread_mutex_t *mutex = calloc(1, sizeof mutex);
    pthread_mutex_trylock(mutex); // violation
    free(mutex);
    return 0;
}
