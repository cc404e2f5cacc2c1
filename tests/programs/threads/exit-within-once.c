// A routine whose thread ends within it has not run once, and so runs again.
// property: unreach-call
// expect: UNKNOWN

#include <heapmark.h>
#include <pthread.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;

static void give_up(void) {
    pthread_exit(NULL);
}

static void *work(void *unused) {
    pthread_once(&once, give_up);
    return NULL;
}

int main(void) {
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);
    pthread_join(worker, NULL);
    pthread_once(&once, reach_error);
    return 0;
}
