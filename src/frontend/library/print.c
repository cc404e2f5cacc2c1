/* The conversions of the printf family. No number makes it branch: the digits of an unknown one
   are counted exactly and left arbitrary. */

typedef unsigned long long word;

extern int errno;

enum { MOST_DIGITS = 22, EOVERFLOW = 75, HUGE_FIELD = 1 << 20, INT_MAX = 0x7fffffff };

void __heapmark_approximate_count(struct sink *sink) {
    sink->count = __heapmark_approximation((size_t)0);
    __heapmark_assume(sink->count <= INT_MAX);
}

/* How many of so many characters the buffer still takes. */
static size_t fitting(struct sink *sink, size_t length) {
    if (sink->room == (size_t)-1)
        return length;
    if (sink->count >= sink->room)
        return 0;
    return length < sink->room - sink->count ? length : sink->room - sink->count;
}

static void emit_character(struct sink *sink, int character) {
    sink->byte = character;
    if (sink->kind == TO_OUTPUT)
        __heapmark_output(&sink->byte, 1);
    else if (sink->kind == TO_BUFFER && fitting(sink, 1))
        __heapmark_set_character(sink->buffer, sink->count, sink->unit, character);
    sink->count++;
}

void __heapmark_emit(struct sink *sink, const void *text, size_t length, int unit) {
    if (unit == sink->unit && sink->kind == TO_BUFFER) {
        __heapmark_copy(sink->buffer + sink->count * unit, text, fitting(sink, length) * unit);
        sink->count += length;
    } else if (unit == NARROW && sink->unit == NARROW) {
        if (sink->kind == TO_OUTPUT)
            __heapmark_output(text, length);
        sink->count += length;
    } else if (!sink->is_exact) {
        sink->fails = 1;
        __heapmark_approximate_count(sink);
    } else {
        for (size_t i = 0; i < length; i++) {
            unsigned character = __heapmark_character(text, i, unit);
            if (character > 0x7f)
                __heapmark_unsupported("converting a character beyond ASCII");
            emit_character(sink, character);
        }
    }
}

void __heapmark_repeat(struct sink *sink, char character, size_t count) {
    if (sink->kind == TO_NOWHERE) {
        sink->count += count;
    } else if (sink->kind == TO_BUFFER && sink->unit == NARROW) {
        __heapmark_fill(sink->buffer + sink->count, character, fitting(sink, count));
        sink->count += count;
    } else {
        for (size_t i = 0; i < count; i++)
            emit_character(sink, character);
    }
}

/* What `length` lacks of `wanted`, which is no wish if it is not positive. */
static size_t shortfall(int wanted, size_t length) {
    return wanted > 0 ? (length < (size_t)wanted) * (wanted - length) : 0;
}

/* Pads a field on the left, and returns the padding that is due on the right. */
size_t __heapmark_begin_field(struct sink *sink, struct conversion *conversion, size_t length) {
    size_t padding = shortfall(conversion->width, length);
    if (conversion->left || conversion->width == 0)
        return padding;
    __heapmark_repeat(sink, ' ', padding);
    return 0;
}

static size_t begin_prefixed(struct sink *sink, struct conversion *conversion, const char *prefix,
                             size_t prefix_length, size_t length) {
    length += prefix_length;
    size_t zeros = 0;
    if (conversion->zeros && !conversion->left)
        zeros = shortfall(conversion->width, length);
    size_t padding = __heapmark_begin_field(sink, conversion, length + zeros);
    __heapmark_emit(sink, prefix, prefix_length, NARROW);
    __heapmark_repeat(sink, '0', zeros);
    return padding;
}

/* Begins the field of a number of `size` characters: the padding, the sign and any zeros. */
size_t __heapmark_lead(struct sink *sink, struct conversion *conversion, _Bool minus, size_t size) {
    char positive = conversion->positive_sign;
    conversion->sign = positive ? positive + minus * ('-' - positive) : '-';
    _Bool is_shown = minus | (positive != 0);
    return begin_prefixed(sink, conversion, &conversion->sign, is_shown, size);
}

/* Zero has none. */
static size_t count_digits(word value, unsigned base) {
    size_t count = value != 0;
    for (word power = 1; power <= (word)-1 / base; power *= base)
        count += value >= power * base;
    return count;
}

static void print_integer(struct sink *sink, struct conversion *conversion, word value) {
    char digits[MOST_DIGITS];
    if (!sink->is_exact)
        return __heapmark_approximate_count(sink);
    int letter = conversion->letter;
    _Bool is_signed = letter == 'd' || letter == 'i';
    unsigned base = letter == 'o' ? 8 : is_signed || letter == 'u' ? 10 : 16;
    _Bool negative = is_signed & ((long long)value < 0);
    value = (value ^ -(word)negative) + negative;

    size_t count = count_digits(value, base);
    const char *alphabet = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    for (word rest = value, i = count; __heapmark_is_known(rest) && i > 0; rest /= base)
        digits[--i] = alphabet[rest % base];

    size_t zeros = shortfall(conversion->precision < 0 ? 1 : conversion->precision, count);
    if (conversion->alternate && base == 8)
        zeros += zeros == 0;
    conversion->zeros &= conversion->precision < 0;
    size_t prefix = conversion->alternate && base == 16 ? 2 * (value != 0) : 0;
    const char *radix = letter == 'X' ? "0X" : "0x";
    size_t padding = is_signed ? __heapmark_lead(sink, conversion, negative, zeros + count)
                               : begin_prefixed(sink, conversion, radix, prefix, zeros + count);
    __heapmark_repeat(sink, '0', zeros);
    __heapmark_emit(sink, digits, count, NARROW);
    __heapmark_repeat(sink, ' ', padding);
}

static void print_text(struct sink *sink, struct conversion *conversion, const void *text,
                       size_t length, int unit) {
    size_t padding = __heapmark_begin_field(sink, conversion, length);
    __heapmark_emit(sink, text, length, unit);
    __heapmark_repeat(sink, ' ', padding);
}

static word integer_argument(struct conversion *conversion, va_list *arguments) {
    if (conversion->size > (int)sizeof(int))
        return __builtin_va_arg(*arguments, word);
    int value = __builtin_va_arg(*arguments, int);
    _Bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
    switch (conversion->size) {
    case 1: return is_signed ? (word)(signed char)value : (unsigned char)value;
    case 2: return is_signed ? (word)(short)value : (unsigned short)value;
    default: return is_signed ? (word)value : (unsigned)value;
    }
}

static void convert(struct sink *sink, struct conversion *conversion, va_list *arguments) {
    int letter = conversion->letter;
    int unit = conversion->is_long || letter == 'S' || letter == 'C' ? WIDE : NARROW;
    switch (letter) {
    case 'd': case 'i': case 'u': case 'o': case 'x': case 'X':
        print_integer(sink, conversion, integer_argument(conversion, arguments));
        break;
    case 's': case 'S': {
        const void *text = __builtin_va_arg(*arguments, const void *);
        size_t limit = conversion->precision < 0 ? (size_t)-1 : (size_t)conversion->precision;
        print_text(sink, conversion, text, __heapmark_length(text, limit, unit), unit);
        break;
    }
    case 'c': case 'C': {
        int character = __builtin_va_arg(*arguments, int);
        print_text(sink, conversion, &character, 1, unit);
        break;
    }
    case 'p': {
        size_t address = (size_t)__builtin_va_arg(*arguments, void *);
        conversion->alternate = 1;
        if (conversion->positive_sign)
            __heapmark_unsupported("printf's conversion %p with a sign");
        if (sink->is_exact && address == 0)
            print_text(sink, conversion, "(nil)", 5, NARROW);
        else
            print_integer(sink, conversion, address);
        break;
    }
    case 'f': case 'F': case 'e': case 'E': case 'g': case 'G': case 'a': case 'A':
        if (conversion->size == LONGEST)
            __heapmark_print_float(sink, conversion, __builtin_va_arg(*arguments, long double));
        else
            __heapmark_print_float(sink, conversion, __builtin_va_arg(*arguments, double));
        break;
    case 'n':
        if (sink->fails)
            __heapmark_unsupported("printf's conversion %n after one that may fail");
        __heapmark_store_integer(__builtin_va_arg(*arguments, void *), conversion->size,
                                 sink->count);
        break;
    case '%':
        __heapmark_repeat(sink, '%', 1);
        break;
    default:
        __heapmark_unsupported("this conversion of printf");
    }
}

static void read_flags(struct cursor *cursor, struct conversion *conversion) {
    for (;; cursor->index++) {
        switch (__heapmark_peek(cursor)) {
        case '-': conversion->left = 1; break;
        case '0': conversion->zeros = 1; break;
        case '#': conversion->alternate = 1; break;
        case '+': conversion->positive_sign = '+'; break;
        case ' ': conversion->positive_sign = conversion->positive_sign == '+' ? '+' : ' '; break;
        case '\'': break;
        default: return;
        }
    }
}

static int read_amount(struct cursor *cursor, va_list *arguments) {
    if (__heapmark_accept(cursor, '*'))
        return __builtin_va_arg(*arguments, int);
    return __heapmark_decimal(cursor);
}

static void print_conversion(struct sink *sink, struct cursor *cursor, va_list *arguments) {
    struct conversion conversion = {0};
    read_flags(cursor, &conversion);
    conversion.width = read_amount(cursor, arguments);
    if (conversion.width < 0) {
        _Bool overflows = conversion.width < -INT_MAX;
        sink->fails |= overflows;
        conversion.left = 1;
        conversion.width = -(conversion.width + overflows);
    }
    conversion.precision = __heapmark_accept(cursor, '.') ? read_amount(cursor, arguments) : -1;
    conversion.size = __heapmark_modifier(cursor, &conversion.is_long);
    conversion.letter = __heapmark_peek(cursor);
    cursor->index++;
    convert(sink, &conversion, arguments);
    int padded = conversion.letter == 's' ? 0 : conversion.precision;
    if (sink->is_exact)
        sink->fails |= sink->count > INT_MAX;
    else
        sink->fails |= (conversion.width > HUGE_FIELD) | (padded > HUGE_FIELD);
}

static int result(struct sink *sink) {
    if (!sink->is_exact && sink->fails) {
        errno = __heapmark_approximation((int)0);
        return __heapmark_approximation((int)0);
    }
    if (sink->is_exact && (sink->fails | (sink->count > INT_MAX))) {
        errno = EOVERFLOW;
        return -1;
    }
    return sink->count;
}

int __heapmark_print(struct sink *sink, const void *format, va_list arguments) {
    struct cursor cursor = {format, sink->unit, 0};
    /* As in glibc, the caller's list is used up where it is passed by address. */
    va_list *rest = sizeof(va_list) > sizeof(void *) ? (va_list *)arguments : (va_list *)&arguments;
    for (;;) {
        size_t first = cursor.index;
        int character;
        while ((character = __heapmark_peek(&cursor)) != 0 && character != '%')
            cursor.index++;
        const char *literal = (const char *)format + first * sink->unit;
        __heapmark_emit(sink, literal, cursor.index - first, sink->unit);
        if (character == 0)
            return result(sink);
        cursor.index++;
        print_conversion(sink, &cursor, rest);
    }
}
