// An error can end the word that scanf reads.
// property: assertions
// expect: FALSE(unreach-call)

#include <assert.h>
#include <stdio.h>

int main(void) {
    char word[8];
    if (scanf("%7s", word) == 1)
        assert(!ferror(stdin)); // violation
    return 0;
}
