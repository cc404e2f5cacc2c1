typedef unsigned long pthread_t;

enum { EPERM = 1, EAGAIN = 11, EBUSY = 16, EINVAL = 22, EDEADLK = 35, ETIMEDOUT = 110 };

/* The bytes that glibc writes when it initialises each kind of object. The models use fewer,
   and so probe for these. */
enum {
    IS_WIDE = sizeof(long) == 8,
    ATTRIBUTE_BYTES = IS_WIDE ? 56 : 36,
    MUTEX_BYTES = IS_WIDE ? 40 : 24,
    MUTEX_BYTES_IN_USE = 20,
    CONDITION_BYTES = 48,
    RWLOCK_BYTES = IS_WIDE ? 56 : 32,
    SEMAPHORE_BYTES = IS_WIDE ? 12 : 16,
    BARRIER_BYTES = 20,
};

