/* Read-write locks, spin locks, semaphores and barriers. Most are one step, as any model is. */

extern int errno;

struct rwlock {
    unsigned readers;
    int writer;
};

int pthread_rwlock_init(struct rwlock *lock, const void *attributes) {
    __heapmark_probe_write(lock, RWLOCK_BYTES);
    lock->readers = lock->writer = 0;
    return 0;
}

int pthread_rwlock_destroy(struct rwlock *lock) {
    return 0;
}

/* Gives `busy` if it is not to be had, or waits if that is 0. */
static int acquire(struct rwlock *lock, _Bool writes, int busy) {
    int self = __heapmark_current_thread(), error = 0;
    __heapmark_begin_atomic();
    __heapmark_probe_write(lock, RWLOCK_BYTES);
    if (lock->writer == self && !busy)
        error = EDEADLK;
    else if (lock->writer || writes && lock->readers) {
        __heapmark_assume(busy != 0);
        error = busy;
    } else if (writes)
        lock->writer = self;
    else
        lock->readers++;
    __heapmark_end_atomic();
    return error;
}

int pthread_rwlock_rdlock(struct rwlock *lock) {
    return acquire(lock, 0, 0);
}

int pthread_rwlock_tryrdlock(struct rwlock *lock) {
    return acquire(lock, 0, EBUSY);
}

int pthread_rwlock_wrlock(struct rwlock *lock) {
    return acquire(lock, 1, 0);
}

int pthread_rwlock_trywrlock(struct rwlock *lock) {
    return acquire(lock, 1, EBUSY);
}

int pthread_rwlock_unlock(struct rwlock *lock) {
    __heapmark_probe_write(lock, RWLOCK_BYTES);
    __heapmark_require(lock->writer || lock->readers);
    if (lock->writer)
        lock->writer = 0;
    else
        lock->readers--;
    return 0;
}

int pthread_spin_init(int *lock, int is_shared) {
    *lock = 0;
    return 0;
}

int pthread_spin_destroy(int *lock) {
    return 0;
}

int pthread_spin_trylock(int *lock) {
    if (*lock)
        return EBUSY;
    *lock = 1;
    return 0;
}

int pthread_spin_lock(int *lock) {
    __heapmark_assume(*lock == 0);
    *lock = 1;
    return 0;
}

int pthread_spin_unlock(int *lock) {
    *lock = 0;
    return 0;
}

static int fail(int error) {
    errno = error;
    return -1;
}

int sem_init(int *count, int is_shared, int value) {
    if (value < 0)
        return fail(EINVAL);
    __heapmark_probe_write(count, SEMAPHORE_BYTES);
    *count = value;
    return 0;
}

int sem_destroy(int *count) {
    return 0;
}

int sem_post(int *count) {
    enum { EOVERFLOW = 75 };
    __heapmark_probe_write(count, SEMAPHORE_BYTES);
    if (*count == 0x7fffffff)
        return fail(EOVERFLOW);
    ++*count;
    return 0;
}

int sem_wait(int *count) {
    __heapmark_probe_write(count, SEMAPHORE_BYTES);
    __heapmark_assume(*count > 0);
    --*count;
    return 0;
}

int sem_trywait(int *count) {
    __heapmark_probe_write(count, SEMAPHORE_BYTES);
    return *count > 0 ? sem_wait(count) : fail(EAGAIN);
}

int sem_getvalue(int *count, int *value) {
    *value = *count;
    return 0;
}

struct barrier {
    unsigned count, waiting, round, leaving;
};

int pthread_barrier_init(struct barrier *barrier, const void *attributes, unsigned count) {
    if (count == 0)
        return EINVAL;
    __heapmark_probe_write(barrier, BARRIER_BYTES);
    barrier->count = count;
    barrier->waiting = barrier->round = barrier->leaving = 0;
    return 0;
}

/* As in glibc, it waits for the threads that have yet to leave. */
int pthread_barrier_destroy(struct barrier *barrier) {
    __heapmark_assume(barrier->leaving == 0);
    return 0;
}

/* As in glibc, the last to arrive is the serial thread. */
int pthread_barrier_wait(struct barrier *barrier) {
    __heapmark_begin_atomic();
    unsigned round = barrier->round;
    _Bool is_last = ++barrier->waiting == barrier->count;
    if (is_last) {
        barrier->leaving += barrier->count;
        barrier->waiting = 0;
        barrier->round++;
    }
    __heapmark_end_atomic();
    __heapmark_begin_atomic();
    __heapmark_assume(barrier->round != round);
    barrier->leaving--;
    __heapmark_end_atomic();
    return is_last ? -1 : 0;
}
