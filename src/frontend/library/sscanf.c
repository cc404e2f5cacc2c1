/* Formatted input from strings. A va_list needs no va_end here. */

extern int errno;

enum { ERANGE = 34 };
enum sight { UNSEEN, SEEN, UNSURE };

static int base_of(int letter) {
    return letter == 'i' ? 0 : letter == 'o' ? 8 : (letter | 0x20) == 'x' ? 16 : 10;
}

/* scanf cannot step back, so what it makes of "0x" or "1e" depends on the version of glibc. */
static void check_complete(struct reader *reader, struct directive *directive) {
    int next = __heapmark_next(reader) | 0x20;
    _Bool may_have_prefix = base_of(directive->letter) % 16 == 0;
    if (directive->kind == FLOAT ? next == 'e' : may_have_prefix && next == 'x')
        __heapmark_unsupported("sscanf of a number that breaks off");
}

static void scan_integer(struct reader *reader, struct directive *directive) {
    size_t start = reader->index;
    _Bool is_signed = directive->letter == 'd' || directive->letter == 'i';
    int size = directive->size > (int)sizeof(long) ? directive->size : sizeof(long);
    unsigned long long value =
        __heapmark_read_integer(reader, base_of(directive->letter), is_signed, size);
    if (reader->index == start)
        return;
    check_complete(reader, directive);
    if (directive->assigns)
        __heapmark_store_integer(directive->target, directive->size, value);
}

static void scan_float(struct reader *reader, struct directive *directive) {
    if (directive->size == LONGEST)
        __heapmark_unsupported("sscanf of a long double");
    size_t start = reader->index;
    double value = __heapmark_read_float(reader, directive->size == sizeof(float));
    if (reader->index == start)
        return;
    check_complete(reader, directive);
    if (!directive->assigns)
        return;
    if (directive->size == sizeof(float))
        *(float *)directive->target = value;
    else
        *(double *)directive->target = value;
}

static void scan_text(struct reader *reader, struct cursor *cursor, struct directive *directive) {
    size_t start = reader->index;
    for (;; reader->index++) {
        int character = __heapmark_next(reader);
        if (__heapmark_gives_up(reader->index - start, character)) {
            __heapmark_skip_anything(reader);
            break;
        }
        if ((character == 0) | !__heapmark_belongs(cursor, directive, character))
            break;
    }
    size_t length = reader->index - start;
    if (!directive->assigns || length == 0)
        return;
    int unit = reader->unit;
    if (directive->size != unit)
        __heapmark_unsupported("sscanf between narrow and wide text");
    __heapmark_copy(directive->target, (char *)reader->text + start * unit, length * unit);
    if (directive->kind != CHARACTERS)
        __heapmark_set_character(directive->target, length, unit, 0);
}

/* At the end of the text, glibc gives errno the value that it had when the end was first met. That
   is zero before a conversion, and lacks an error of range after one. */
static void meet_end(int kind, enum sight sight) {
    _Bool is_plain = kind == INTEGER || kind == FLOAT || kind == WORD;
    if (sight == UNSEEN && is_plain)
        errno = 0;
    else if (sight == SEEN || kind == SPACE ? errno == ERANGE : errno != 0)
        errno = __heapmark_approximation((int)0);
}

/* Whether glibc has read the end of the text, after a directive that is not white space. */
static enum sight sight_after(struct reader *reader, struct directive *directive) {
    int kind = directive->kind;
    reader->limit = -1;
    _Bool reads_ahead = directive->width == 0 && (kind == INTEGER || kind == WORD || kind == SET);
    return (__heapmark_next(reader) == 0) * (reads_ahead ? SEEN : kind == LITERAL ? UNSEEN : UNSURE);
}

static enum outcome follow(struct reader *reader, struct cursor *cursor,
                           struct directive *directive, enum sight sight) {
    int kind = directive->kind;
    reader->limit = -1;
    if (kind == COUNT && directive->assigns)
        __heapmark_store_integer(directive->target, directive->size, reader->index);
    if (kind == SPACE || kind == INTEGER || kind == FLOAT || kind == WORD ||
        directive->letter == '%')
        __heapmark_skip_space(reader);
    if (kind == COUNT)
        return MATCHED;
    _Bool is_at_end = __heapmark_next(reader) == 0;
    if (is_at_end & (errno != 0))
        meet_end(kind, sight);
    if (kind == SPACE)
        return MATCHED;
    if (is_at_end)
        return RAN_OUT;

    size_t start = reader->index;
    if (kind != LITERAL && directive->width != 0)
        reader->limit = start + directive->width;
    if (kind == INTEGER)
        scan_integer(reader, directive);
    else if (kind == FLOAT)
        scan_float(reader, directive);
    else if (kind != LITERAL)
        scan_text(reader, cursor, directive);
    else if (__heapmark_next(reader) == directive->letter)
        reader->index++;
    return reader->index != start ? MATCHED : MISMATCHED;
}

static int scan(const void *text, const void *format, int unit, va_list arguments) {
    struct reader reader = {text, unit, 0, -1};
    struct cursor cursor = {format, unit, 0};
    struct directive directive;
    va_list rest;
    __builtin_va_copy(rest, arguments);
    __heapmark_length(text, -1, unit);
    enum sight sight = UNSEEN;
    for (int assigned = 0;; assigned += directive.assigns && directive.kind != COUNT) {
        __heapmark_directive(&cursor, &directive, &rest);
        if (directive.kind == END)
            return assigned;
        enum outcome outcome = follow(&reader, &cursor, &directive, sight);
        if (outcome != MATCHED)
            return outcome == RAN_OUT && assigned == 0 ? EOF : assigned;
        if (directive.kind != SPACE)
            sight = sight_after(&reader, &directive);
    }
}

int vsscanf(const char *text, const char *format, va_list arguments) {
    return scan(text, format, NARROW, arguments);
}

int vswscanf(const wchar_t *text, const wchar_t *format, va_list arguments) {
    return scan(text, format, WIDE, arguments);
}

int sscanf(const char *text, const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(text, format, NARROW, arguments);
}

int swscanf(const wchar_t *text, const wchar_t *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(text, format, WIDE, arguments);
}

int __isoc99_sscanf(const char *text, const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(text, format, NARROW, arguments);
}

int __isoc99_swscanf(const wchar_t *text, const wchar_t *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(text, format, WIDE, arguments);
}

int __isoc23_sscanf(const char *text, const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(text, format, NARROW, arguments);
}

int __isoc23_swscanf(const wchar_t *text, const wchar_t *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(text, format, WIDE, arguments);
}
