// A list ends in a number other than null, and the size of its nodes is known only after a test.
// property: valid-memsafety
// expect: TRUE
// configs: smg counters

#include <heapmark.h>
#include <stdlib.h>

struct node {
    char name[8];
    struct node *next;
};

#define END ((struct node *)1)

struct node *list = END;

int main(void) {
    while (__VERIFIER_nondet_bool()) {
        size_t size = __VERIFIER_nondet_uint();
        struct node *node = malloc(size);
        if (size != sizeof *node) {
            free(node);
            continue;
        }
        node->name[size - sizeof *node] = 1;
        node->next = list;
        list = node;
    }
    while (__VERIFIER_nondet_bool()) {}
    return 0;
}
