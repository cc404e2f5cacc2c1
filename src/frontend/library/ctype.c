/* Classes of characters in the "C" locale, without branches. As in glibc, true is the bit of the
   class; only isdigit gives 1, because compilers expand it themselves. */

static int between(unsigned character, unsigned first, unsigned last) {
    return character - first <= last - first;
}

static int is_letter(int character) {
    return between(character | 0x20, 'a', 'z');
}

static int is_alphanumeric(int character) {
    return is_letter(character) | between(character, '0', '9');
}

int isalnum(int character) {
    return is_alphanumeric(character) * ALNUM;
}

int isalpha(int character) {
    return is_letter(character) * ALPHA;
}

int isascii(int character) {
    return between(character, 0, 0x7f);
}

int isblank(int character) {
    return ((character == ' ') | (character == '\t')) * BLANK;
}

int iscntrl(int character) {
    return (between(character, 0, 0x1f) | (character == 0x7f)) * CNTRL;
}

int isdigit(int character) {
    return between(character, '0', '9');
}

int isgraph(int character) {
    return between(character, '!', '~') * GRAPH;
}

int islower(int character) {
    return between(character, 'a', 'z') * LOWER;
}

int isprint(int character) {
    return between(character, ' ', '~') * PRINT;
}

int ispunct(int character) {
    return (between(character, '!', '~') & !is_alphanumeric(character)) * PUNCT;
}

int isspace(int character) {
    return (between(character, '\t', '\r') | (character == ' ')) * SPACE;
}

int isupper(int character) {
    return between(character, 'A', 'Z') * UPPER;
}

int isxdigit(int character) {
    return (between(character, '0', '9') | between(character | 0x20, 'a', 'f')) * XDIGIT;
}

int toascii(int character) {
    return character & 0x7f;
}

/* glibc takes a negative `char` for its byte, unless it is EOF. */
static int as_byte(int character) {
    return character + between(character, -128, -2) * 256;
}

int tolower(int character) {
    return as_byte(character) + between(character, 'A', 'Z') * 0x20;
}

int toupper(int character) {
    return as_byte(character) - between(character, 'a', 'z') * 0x20;
}
