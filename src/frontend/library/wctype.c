/* Classes of wide characters. In the "C" locale, only ASCII belongs to any. */

int isalnum(int character);
int isalpha(int character);
int isblank(int character);
int iscntrl(int character);
int isdigit(int character);
int isgraph(int character);
int islower(int character);
int isprint(int character);
int ispunct(int character);
int isspace(int character);
int isupper(int character);
int isxdigit(int character);

int iswalnum(unsigned character) {
    return isalnum(character);
}

int iswalpha(unsigned character) {
    return isalpha(character);
}

int iswblank(unsigned character) {
    return isblank(character);
}

int iswcntrl(unsigned character) {
    return iscntrl(character);
}

int iswdigit(unsigned character) {
    return isdigit(character);
}

int iswgraph(unsigned character) {
    return isgraph(character);
}

int iswlower(unsigned character) {
    return islower(character);
}

int iswprint(unsigned character) {
    return isprint(character);
}

int iswpunct(unsigned character) {
    return ispunct(character);
}

int iswspace(unsigned character) {
    return isspace(character);
}

int iswupper(unsigned character) {
    return isupper(character);
}

int iswxdigit(unsigned character) {
    return isxdigit(character);
}

unsigned towlower(unsigned character) {
    return character + (character - 'A' < 26) * 0x20;
}

unsigned towupper(unsigned character) {
    return character - (character - 'a' < 26) * 0x20;
}
