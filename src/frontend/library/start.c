/* The start and the end of a program. Every program parses this file, so it stays small. */

void __heapmark_start_with_arguments(void);

/* Set by the first call of atexit. */
void (*__heapmark_exit_hook)(void) = 0;

_Bool __heapmark_runs_destructors = 0;

void exit(int status) {
    if (__heapmark_exit_hook)
        __heapmark_exit_hook();
    if (__heapmark_has_destructors())
        __heapmark_runs_destructors = 1;
    __heapmark_exit(status);
}

void abort(void) {
    __heapmark_abort();
}

void __heapmark_start(void) {
    if (__heapmark_main_parameters() == 0)
        exit(__heapmark_call_main(0, (char **)0, (char **)0));
    else
        __heapmark_start_with_arguments();
}
