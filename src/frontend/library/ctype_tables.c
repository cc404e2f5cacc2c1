/* The tables that the macros of glibc's ctype.h index, from -128 to 255. */

enum {
    ZERO = 128,
    SIGN = PRINT | GRAPH | PUNCT,
    LETTER = PRINT | GRAPH | ALNUM | ALPHA
};

static const unsigned short classes[384] = {
    [ZERO ... ZERO + '\b'] = CNTRL,
    [ZERO + '\t'] = CNTRL | SPACE | BLANK,
    [ZERO + '\n' ... ZERO + '\r'] = CNTRL | SPACE,
    [ZERO + 0xe ... ZERO + 0x1f] = CNTRL,
    [ZERO + ' '] = PRINT | SPACE | BLANK,
    [ZERO + '!' ... ZERO + '/'] = SIGN,
    [ZERO + '0' ... ZERO + '9'] = PRINT | GRAPH | ALNUM | DIGIT | XDIGIT,
    [ZERO + ':' ... ZERO + '@'] = SIGN,
    [ZERO + 'A' ... ZERO + 'F'] = LETTER | UPPER | XDIGIT,
    [ZERO + 'G' ... ZERO + 'Z'] = LETTER | UPPER,
    [ZERO + '[' ... ZERO + '`'] = SIGN,
    [ZERO + 'a' ... ZERO + 'f'] = LETTER | LOWER | XDIGIT,
    [ZERO + 'g' ... ZERO + 'z'] = LETTER | LOWER,
    [ZERO + '{' ... ZERO + '~'] = SIGN,
    [ZERO + 0x7f] = CNTRL,
};

const unsigned short **__ctype_b_loc(void) {
    static const unsigned short *table = classes + ZERO;
    return &table;
}

int tolower(int character);
int toupper(int character);

struct case_table {
    const int *zero;
    int entries[384];
};

/* Only code that was preprocessed for an optimised build asks for these, so they are made then. */
static const int **case_table(struct case_table *table, _Bool upper) {
    if (!table->zero) {
        for (int i = -ZERO; i < 256; i++)
            table->entries[ZERO + i] = upper ? toupper(i) : tolower(i);
        table->zero = table->entries + ZERO;
    }
    return &table->zero;
}

const int **__ctype_tolower_loc(void) {
    static struct case_table lower;
    return case_table(&lower, 0);
}

const int **__ctype_toupper_loc(void) {
    static struct case_table upper;
    return case_table(&upper, 1);
}
