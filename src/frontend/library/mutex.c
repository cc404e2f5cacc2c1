/* Mutexes and condition variables. A wait with a time limit may run out at any moment. */

enum { RECURSIVE = 1, ERRORCHECK = 2, ADAPTIVE = 3 };

/* The kind lies where glibc's static initialisers put it. */
struct mutex {
    int owner;
    unsigned depth;
    int unused[sizeof(long) / 4];
    int kind;
};

struct condition {
    unsigned waiters;
};

struct timespec {
    long seconds, nanoseconds;
};

static _Bool is_time(const struct timespec *time) {
    return (unsigned long)time->nanoseconds < 1000000000;
}

/* Gives `busy` if another thread holds it, or waits if that is 0. */
static int acquire(struct mutex *mutex, int busy) {
    int self = __heapmark_current_thread(), error = 0;
    __heapmark_begin_atomic();
    __heapmark_probe_write(mutex, MUTEX_BYTES_IN_USE);
    int owner = mutex->owner;
    if (owner == 0)
        mutex->owner = self;
    else if (owner == self && mutex->kind == RECURSIVE)
        mutex->depth++;
    else if (owner == self && mutex->kind == ERRORCHECK && busy != EBUSY)
        error = EDEADLK;
    else {
        __heapmark_assume(busy != 0);
        error = busy;
    }
    __heapmark_end_atomic();
    return error;
}

int pthread_mutex_lock(struct mutex *mutex) {
    return acquire(mutex, 0);
}

int pthread_mutex_trylock(struct mutex *mutex) {
    return acquire(mutex, EBUSY);
}

/* The time is looked at only if there is a wait. */
int pthread_mutex_timedlock(struct mutex *mutex, const struct timespec *time) {
    int error = acquire(mutex, ETIMEDOUT);
    return error == ETIMEDOUT && !is_time(time) ? EINVAL : error;
}

/* As in glibc, a mutex of the usual kind does not ask who unlocks it. */
int pthread_mutex_unlock(struct mutex *mutex) {
    int error = 0;
    __heapmark_begin_atomic();
    __heapmark_probe_write(mutex, MUTEX_BYTES_IN_USE);
    int kind = mutex->kind;
    if (kind != RECURSIVE && kind != ERRORCHECK)
        mutex->owner = 0;
    else if (mutex->owner != (int)__heapmark_current_thread())
        error = EPERM;
    else if (mutex->depth > 0)
        mutex->depth--;
    else
        mutex->owner = 0;
    __heapmark_end_atomic();
    return error;
}

int pthread_mutex_init(struct mutex *mutex, const int *kind) {
    __heapmark_probe_write(mutex, MUTEX_BYTES);
    mutex->owner = 0;
    mutex->depth = 0;
    mutex->kind = kind ? *kind : 0;
    return 0;
}

int pthread_mutex_destroy(struct mutex *mutex) {
    __heapmark_probe_write(mutex, MUTEX_BYTES_IN_USE);
    return mutex->owner ? EBUSY : 0;
}

int pthread_mutexattr_init(int *kind) {
    *kind = 0;
    return 0;
}

int pthread_mutexattr_destroy(int *kind) {
    return 0;
}

int pthread_mutexattr_settype(int *kind, int wanted) {
    if (wanted < 0 || wanted > ADAPTIVE)
        return EINVAL;
    *kind = wanted;
    return 0;
}

/* POSIX lets a wait end without a signal, so a signal allows nothing that is not allowed anyway. */
int pthread_cond_signal(struct condition *condition) {
    __heapmark_probe_write(condition, CONDITION_BYTES);
    return 0;
}

int pthread_cond_broadcast(struct condition *condition) {
    return pthread_cond_signal(condition);
}

int pthread_cond_init(struct condition *condition, const int *attributes) {
    __heapmark_probe_write(condition, CONDITION_BYTES);
    condition->waiters = 0;
    return 0;
}

/* As in glibc, it waits for the threads that have yet to wake. */
int pthread_cond_destroy(struct condition *condition) {
    __heapmark_probe_write(condition, CONDITION_BYTES);
    __heapmark_assume(condition->waiters == 0);
    return 0;
}

/* A thread uses the variable once more when it wakes, before it takes the mutex again. */
int pthread_cond_wait(struct condition *condition, struct mutex *mutex) {
    __heapmark_begin_atomic();
    __heapmark_probe_write(condition, CONDITION_BYTES);
    condition->waiters++;
    int error = pthread_mutex_unlock(mutex);
    __heapmark_end_atomic();
    __heapmark_begin_atomic();
    condition->waiters--;
    __heapmark_end_atomic();
    return error ? error : pthread_mutex_lock(mutex);
}

int pthread_cond_timedwait(struct condition *cond, struct mutex *mutex, const struct timespec *time) {
    if (!is_time(time))
        return EINVAL;
    int error = pthread_cond_wait(cond, mutex);
    _Bool times_out = __heapmark_input((_Bool)0);
    return error ? error : times_out ? ETIMEDOUT : 0;
}
