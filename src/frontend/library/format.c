/* Reading the formats of the printf and scanf families. */

int __heapmark_peek(struct cursor *cursor) {
    int character = __heapmark_character(cursor->format, cursor->index, cursor->unit);
    if (!__heapmark_is_known(character))
        __heapmark_unsupported("a format that is not a known string");
    return character;
}

_Bool __heapmark_accept(struct cursor *cursor, int character) {
    _Bool is_there = __heapmark_peek(cursor) == character;
    cursor->index += is_there;
    return is_there;
}

/* A width or a precision; zero if there are no digits. */
int __heapmark_decimal(struct cursor *cursor) {
    long long value = 0;
    for (unsigned digit; (digit = __heapmark_peek(cursor) - '0') < 10; cursor->index++) {
        value = 10 * value + digit;
        if (value != (int)value)
            __heapmark_unsupported("a width or a precision above INT_MAX");
    }
    return value;
}

/* The size of integer that a length modifier asks for. */
int __heapmark_modifier(struct cursor *cursor, _Bool *is_long) {
    int letter = __heapmark_peek(cursor);
    *is_long = letter == 'l';
    cursor->index++;
    switch (letter) {
    case 'h': return __heapmark_accept(cursor, 'h') ? sizeof(char) : sizeof(short);
    case 'l': return __heapmark_accept(cursor, 'l') ? LONGEST : sizeof(long);
    case 'L': case 'q': return LONGEST;
    case 'j': return sizeof(long long);
    case 'z': case 't': return sizeof(size_t);
    }
    cursor->index--;
    return sizeof(int);
}

void __heapmark_store_integer(void *to, int size, unsigned long long value) {
    switch (size) {
    case 1: *(char *)to = value; break;
    case 2: *(short *)to = value; break;
    case 4: *(int *)to = value; break;
    default: *(long long *)to = value;
    }
}
