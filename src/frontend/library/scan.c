/* Reading the directives of the scanf family. */

int isspace(int character);

static void read_set(struct cursor *cursor, struct directive *directive) {
    directive->is_negated = __heapmark_accept(cursor, '^');
    directive->first = cursor->index;
    do {
        if (__heapmark_peek(cursor) == 0)
            __heapmark_unsupported("a set in a format that is not closed");
        directive->end = ++cursor->index;
    } while (!__heapmark_accept(cursor, ']'));
}

static int kind_of(int letter) {
    switch (letter) {
    case 'd': case 'i': case 'u': case 'o': case 'x': case 'X': return INTEGER;
    case 'f': case 'F': case 'e': case 'E': case 'g': case 'G': case 'a': return FLOAT;
    case 'c': return CHARACTERS;
    case 's': return WORD;
    case '[': return SET;
    case 'n': return COUNT;
    }
    __heapmark_unsupported("this conversion of scanf");
}

static void read_conversion(struct cursor *cursor, struct directive *directive) {
    _Bool is_long;
    directive->assigns = !__heapmark_accept(cursor, '*');
    directive->width = __heapmark_decimal(cursor);
    int size = __heapmark_modifier(cursor, &is_long);
    directive->letter = __heapmark_peek(cursor);
    cursor->index++;
    int kind = directive->kind = kind_of(directive->letter);
    if (kind == INTEGER || kind == COUNT)
        directive->size = size == LONGEST ? sizeof(long long) : size;
    else if (kind == FLOAT)
        directive->size = size == LONGEST ? LONGEST : is_long ? sizeof(double) : sizeof(float);
    else
        directive->size = is_long ? WIDE : NARROW;
    if (kind == SET)
        read_set(cursor, directive);
    if (kind == CHARACTERS && directive->width == 0)
        directive->width = 1;
}

void __heapmark_directive(struct cursor *cursor, struct directive *directive, va_list *arguments) {
    int character = directive->letter = __heapmark_peek(cursor);
    cursor->index++;
    directive->kind = character == 0 ? END : isspace(character) ? SPACE : LITERAL;
    directive->assigns = 0;
    if (character == '%' && !__heapmark_accept(cursor, '%'))
        read_conversion(cursor, directive);
    if (directive->assigns)
        directive->target = __builtin_va_arg(*arguments, void *);
}

/* Whether a conversion of text takes the character. It does not branch on it. As in glibc, a
   dash in a set is a range if it stands between two members that are in order. */
_Bool __heapmark_belongs(struct cursor *cursor, struct directive *directive, int character) {
    if (directive->kind != SET)
        return (directive->kind == CHARACTERS) | !isspace(character);
    _Bool found = 0;
    for (size_t i = directive->first; i < directive->end; i++) {
        int low = __heapmark_character(cursor->format, i, cursor->unit), high = low;
        if (low == '-' && i > directive->first && i + 1 < directive->end) {
            int before = __heapmark_character(cursor->format, i - 1, cursor->unit);
            int after = __heapmark_character(cursor->format, i + 1, cursor->unit);
            if (before <= after)
                low = before, high = after;
        }
        found |= (character >= low) & (character <= high);
    }
    return found != directive->is_negated;
}
