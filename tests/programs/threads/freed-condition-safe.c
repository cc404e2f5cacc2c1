// A condition variable may be freed after a broadcast, once it has been destroyed.
// property: valid-memsafety
// expect: TRUE

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t *done;

static void *work(void *unused) {
    pthread_mutex_lock(&mutex);
    pthread_cond_broadcast(done);
    pthread_cond_destroy(done);
    free(done);
    done = NULL;
    pthread_mutex_unlock(&mutex);
    return NULL;
}

int main(void) {
    pthread_t worker;
    done = malloc(sizeof *done);
    pthread_cond_init(done, NULL);
    pthread_create(&worker, NULL, work, NULL);
    pthread_mutex_lock(&mutex);
    while (done)
        pthread_cond_wait(done, &mutex);
    pthread_mutex_unlock(&mutex);
    pthread_join(worker, NULL);
    return 0;
}
