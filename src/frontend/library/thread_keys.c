/* Thread-specific data, and calls that happen once. A deleted key is not given out again. */

extern void (*__heapmark_thread_exit_hook)(void);

enum { MOST_KEYS = 8, DESTRUCTOR_ROUNDS = 4 };

static unsigned key_count;
static _Bool is_deleted[MOST_KEYS];
static void (*destructors[MOST_KEYS])(void *);
static __thread void *values[MOST_KEYS];
static __thread unsigned once_depth;

static void run_destructors(void) {
    _Bool has_called = 1;
    for (int round = 0; has_called && round < DESTRUCTOR_ROUNDS; round++) {
        has_called = 0;
        for (int key = 0; key < MOST_KEYS; key++) {
            void *value = values[key];
            void (*destructor)(void *) = value ? destructors[key] : 0;
            if (destructor) {
                values[key] = 0;
                destructor(value);
                has_called = 1;
            }
        }
    }
}

static void end_thread(void) {
    if (once_depth > 0)
        __heapmark_unsupported("a thread that ends within pthread_once");
    run_destructors();
}

static _Bool is_key(unsigned key) {
    return key < key_count && !is_deleted[key];
}

int pthread_key_create(unsigned *key, void (*destructor)(void *)) {
    if (key_count == MOST_KEYS)
        __heapmark_unsupported("more than 8 keys for thread-specific data");
    destructors[key_count] = destructor;
    if (destructor)
        __heapmark_thread_exit_hook = end_thread;
    *key = key_count++;
    return 0;
}

int pthread_key_delete(unsigned key) {
    if (!is_key(key))
        return EINVAL;
    is_deleted[key] = 1;
    destructors[key] = 0;
    return 0;
}

void *pthread_getspecific(unsigned key) {
    return is_key(key) ? values[key] : 0;
}

int pthread_setspecific(unsigned key, void *value) {
    if (!is_key(key))
        return EINVAL;
    values[key] = value;
    return 0;
}

int pthread_once(int *control, void (*routine)(void)) {
    enum { NEW, RUNNING, DONE };
    __heapmark_begin_atomic();
    int state = *control;
    __heapmark_assume(state != RUNNING);
    if (state == NEW) {
        *control = RUNNING;
        __heapmark_thread_exit_hook = end_thread;
    }
    __heapmark_end_atomic();
    if (state == NEW) {
        once_depth++;
        routine();
        once_depth--;
        *control = DONE;
    }
    return 0;
}
