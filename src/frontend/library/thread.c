/* The life of a thread. Making one never fails, and scheduling attributes change nothing. */

void __heapmark_forgo_exit_handlers(void);

struct attributes {
    int is_detached;
};

/* Set by the first key that has a destructor, and by pthread_once. */
void (*__heapmark_thread_exit_hook)(void) = 0;

static void finish(void *result) {
    if (__heapmark_thread_exit_hook)
        __heapmark_thread_exit_hook();
    __heapmark_finish(result);
}

static void run(void *(*routine)(void *), void *argument) {
    finish(routine(argument));
}

int pthread_create(pthread_t *thread, struct attributes *attributes, void *routine, void *argument) {
    __heapmark_begin_atomic();
    pthread_t created = __heapmark_spawn(run, routine, argument);
    *thread = created;
    if (attributes && attributes->is_detached)
        __heapmark_detach(created);
    __heapmark_end_atomic();
    return 0;
}

void pthread_exit(void *result) {
    if (__heapmark_current_thread() == 1)
        __heapmark_forgo_exit_handlers();
    finish(result);
}

int pthread_join(pthread_t thread, void **result) {
    void *value = __heapmark_join(thread);
    if (result)
        *result = value;
    return 0;
}

int pthread_detach(pthread_t thread) {
    __heapmark_detach(thread);
    return 0;
}

pthread_t pthread_self(void) {
    return __heapmark_current_thread();
}

int pthread_equal(pthread_t a, pthread_t b) {
    return a == b;
}

int sched_yield(void) {
    return 0;
}

int pthread_attr_init(struct attributes *attributes) {
    __heapmark_probe_write(attributes, ATTRIBUTE_BYTES);
    attributes->is_detached = 0;
    return 0;
}

int pthread_attr_destroy(struct attributes *attributes) {
    __heapmark_probe_read(attributes, sizeof *attributes);
    return 0;
}

int pthread_attr_setdetachstate(struct attributes *attributes, int state) {
    if (state != 0 && state != 1)
        return EINVAL;
    attributes->is_detached = state;
    return 0;
}

int pthread_attr_getdetachstate(struct attributes *attributes, int *state) {
    *state = attributes->is_detached;
    return 0;
}

int pthread_attr_setstacksize(struct attributes *attributes, size_t size) {
    if (size < 16384)
        return EINVAL;
    __heapmark_probe_write(attributes, sizeof *attributes);
    return 0;
}

/* Linux has only the scope of the system. */
int pthread_attr_setscope(struct attributes *attributes, int scope) {
    if (scope != 0)
        return scope == 1 ? 95 : EINVAL;
    __heapmark_probe_write(attributes, sizeof *attributes);
    return 0;
}
