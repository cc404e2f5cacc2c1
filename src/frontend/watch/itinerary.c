/* Follows the threads through an itinerary. These are declared in front of this file:
 * LENGTH, WAITS, and the arrays `threads` and `lines`, whose moves are numbered from 1. */

static int next = 1;
static _Bool is_signalled;
/* The last move may be a library function's, which faults after a wait and so never announces it. */
static _Bool is_in_last_call;

void __heapmark_witness_arrival(void) {
}

/* Line 0 is none. */
void __heapmark_witness_move(int line, int starts_call) {
    int self = __heapmark_current_thread() - 1;
    __heapmark_begin_atomic();
    if (line && next <= LENGTH) {
        if (threads[next] == self)
            next += lines[next] == line;
        else if (WAITS)
            __heapmark_assume(threads[next - 1] == self && lines[next - 1] == line);
    }
    if (line && self == threads[LENGTH])
        is_in_last_call = starts_call && line == lines[LENGTH];
    if (next + is_in_last_call > LENGTH && is_signalled)
        __heapmark_witness_arrival();
    __heapmark_end_atomic();
}

void __heapmark_witness_signal(void) {
    is_signalled = 1;
    __heapmark_witness_move(0, 0);
}
