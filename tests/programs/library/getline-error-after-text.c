// getline can give the start of a line and meet an error.
// property: assertions
// expect: FALSE(unreach-call)

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char *line = NULL;
    size_t size = 0;
    if (getline(&line, &size, stdin) != -1)
        assert(!ferror(stdin)); // violation
    free(line);
    return 0;
}
