// No function reads beyond the character that settles its result, so none needs a terminator here.
// property: valid-memsafety
// expect: TRUE
// configs: symbolic smg bmc explicit

#include <stdlib.h>
#include <string.h>
#include <strings.h>

int main(void) {
    char field[4] = {'1', '.', '5', ','}, power[4] = {'2', 'e', '1', 'e'}, copy[4];
    int right = strtod(field, 0) == 1.5 && strtof(power, 0) == 20 && atof(field + 3) == 0 &&
                strtol(field, 0, 0) == 1 && atoi(field + 2) == 5 && strtoul(field + 2, 0, 16) == 5;
    right = right && strchr(field, ',') && memchr(field, ',', 99) && memccpy(copy, field, ',', 99) &&
            strspn(field, "1.5") == 3 && strcspn(field, ",") == 3 && strpbrk(field, ",") &&
            strcmp(field, "1.5") > 0 && strncmp(field, "1.5;", 99) < 0 && strcasecmp(field, "1.6") &&
            strtok(field, ",");
    return copy[right ? 0 : 4];
}
