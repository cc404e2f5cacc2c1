/* Functions that run when the program exits, and the ways to end it without them. */

extern void (*__heapmark_exit_hook)(void);
extern _Bool __heapmark_runs_destructors;

enum { MOST_HANDLERS = 32 };

static void (*handlers[MOST_HANDLERS])(void);
static int handler_count;
static _Bool has_main_finished;

static void run_handlers(void) {
    while (handler_count > 0)
        handlers[--handler_count]();
}

static void refuse_handlers(void) {
    __heapmark_unsupported("exit handlers in a program whose main calls pthread_exit");
}

/* The last thread to finish ends the program without them. */
void __heapmark_forgo_exit_handlers(void) {
    if (handler_count > 0 || __heapmark_has_destructors())
        refuse_handlers();
    has_main_finished = 1;
}

int atexit(void (*handler)(void)) {
    if (has_main_finished)
        refuse_handlers();
    /* When such a handler runs depends on how the program is linked. */
    if (__heapmark_runs_destructors)
        __heapmark_unsupported("atexit in a destructor");
    if (handler_count == MOST_HANDLERS)
        __heapmark_unsupported("more than 32 functions registered with atexit");
    handlers[handler_count++] = handler;
    __heapmark_exit_hook = run_handlers;
    return 0;
}

void _Exit(int status) {
    __heapmark_exit(status);
}

void _exit(int status) {
    __heapmark_exit(status);
}
