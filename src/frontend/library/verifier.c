/* SV-COMP's own functions, and failed assertions. The front end lowers __VERIFIER_nondet_X. */

void __VERIFIER_assume(_Bool condition) {
    __heapmark_assume(condition);
}

void __VERIFIER_error(void) {
    __heapmark_abort();
}

void reach_error(void) {
    __heapmark_abort();
}

/* Marks a call for a specification automaton, and is gone once that has been woven in. */
void __heapmark_spelled_call(int index) {
}

void __VERIFIER_atomic_begin(void) {
    __heapmark_begin_atomic();
}

void __VERIFIER_atomic_end(void) {
    __heapmark_end_atomic();
}

void __VERIFIER_nondet_memory(void *start, size_t size) {
    __heapmark_scramble(start, size);
}

void __assert_fail(const char *text, const char *file, unsigned line, const char *function) {
    __heapmark_abort();
}

void __assert_perror_fail(int error, const char *file, unsigned line, const char *function) {
    __heapmark_abort();
}

void __assert(const char *text, const char *file, int line) {
    __heapmark_abort();
}

/* For a program that calls assert without including its header. */
void assert(_Bool condition) {
    if (!condition)
        __assert_fail(0, 0, 0, 0);
}
