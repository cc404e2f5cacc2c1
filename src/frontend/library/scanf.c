/* Formatted input from streams: each directive fails, or assigns any value that it can. The one
   character that a directive looks at without taking it is kept for the next read. A va_list needs
   no va_end here. */

extern int errno;
int isdigit(int character);
int isspace(int character);
int isxdigit(int character);

enum { ERANGE = 34, LONGEST_TEXT = 0x0fffffff };

/* Settles the next character, unless that has been done. */
static void choose_next(FILE *stream) {
    int earlier = stream->next;
    stream->next = __heapmark_input((unsigned char)0);
    __heapmark_assume(!stream->has_next | (stream->next == earlier));
}

/* Looks at the next character if it is wanted, and may run out instead. It does not branch. */
static void look_ahead(FILE *stream, _Bool is_wanted) {
    choose_next(stream);
    _Bool looks = is_wanted & !stream->at_end;
    _Bool runs_out = looks & !stream->has_next & __heapmark_input((_Bool)0);
    __heapmark_run_out(stream, runs_out);
    stream->has_next = looks & !runs_out;
}

static int base_of(struct directive *directive) {
    int letter = directive->letter | 0x20;
    return letter == 'o' ? 8 : letter == 'x' || (letter == 'i' && directive->width > 11) ? 16 : 10;
}

static _Bool is_digit(struct directive *directive, int character) {
    if (directive->letter == 'o')
        return (character | 7) == '7';
    return (directive->letter | 0x20) == 'x' ? isxdigit(character) : isdigit(character);
}

/* Whether a number can start with this character, though it is no digit. */
static _Bool is_opening(struct directive *directive, int character) {
    int letter = character | 0x20;
    _Bool opens_float = (character == '.') | (letter == 'i') | (letter == 'n');
    return (character == '-') | (character == '+') | ((directive->kind == FLOAT) & opens_float);
}

/* A minus sign takes the place of one digit. */
static void assign_integer(struct directive *directive) {
    if (directive->width == 0 && directive->size == sizeof(int)) {
        int value = __heapmark_input((int)0);
        *(int *)directive->target = value;
        return;
    }
    long long value = __heapmark_input((long long)0), bound = 1;
    int base = base_of(directive);
    size_t digits = 0;
    for (; digits < directive->width && bound < 1LL << 59; digits++)
        bound *= base;
    if (digits > 0 && digits == directive->width)
        __heapmark_assume((value < bound) & (value > -bound / base));
    __heapmark_store_integer(directive->target, directive->size, value);
}

/* Few numbers can be written in a given width, and it is not worked out which. */
static void assign_float(struct directive *directive) {
    if (directive->width != 0)
        __heapmark_approximation((_Bool)0);
    if (directive->size == sizeof(float)) {
        float value = __heapmark_input((float)0);
        *(float *)directive->target = value;
    } else if (directive->size == sizeof(double)) {
        double value = __heapmark_input((double)0);
        *(double *)directive->target = value;
    } else {
        long double value = __heapmark_input((long double)0);
        *(long double *)directive->target = value;
    }
}

/* Whether a number that starts with this digit can break off, as "0x" and "1e" do. Which of those
   fail to match depends on the version of glibc. */
static _Bool may_break_off(struct directive *directive, int digit) {
    _Bool has_prefix = directive->letter == 'i' || (directive->letter | 0x20) == 'x';
    return (directive->width != 1) & ((directive->kind == FLOAT) | (has_prefix & (digit == '0')));
}

/* A number may have been out of range. Which ones are is not worked out, so the concrete machine
   stops if its input says that this one was. */
static void allow_range_error(int error) {
    if (!__heapmark_is_known(error) || error == ERANGE)
        errno = __heapmark_approximation((int)0);
}

/* What may open a number is taken even if none follows. */
static enum outcome scan_number(FILE *stream, struct directive *directive) {
    _Bool has_digit = is_digit(directive, stream->next);
    _Bool is_taken = has_digit | is_opening(directive, stream->next);
    _Bool fails = __heapmark_input((_Bool)0);
    if (fails) {
        __heapmark_assume(!has_digit | may_break_off(directive, stream->next));
        stream->has_next = !is_taken;
    } else {
        __heapmark_assume(directive->width == 1 ? has_digit : is_taken);
        stream->has_next = 0;
        if (directive->assigns)
            directive->kind == INTEGER ? assign_integer(directive) : assign_float(directive);
    }
    look_ahead(stream, 1);
    allow_range_error(__heapmark_input((int)0));
    if (directive->kind == INTEGER && directive->width == 0 && directive->letter != 'i')
        __heapmark_assume(!is_digit(directive, stream->next));
    return fails ? MISMATCHED : MATCHED;
}

static enum outcome scan_text(FILE *stream, struct cursor *cursor, struct directive *directive) {
    int first = stream->next;
    if (!__heapmark_belongs(cursor, directive, first))
        return MISMATCHED;
    stream->has_next = stream->next = 0;
    size_t most = directive->width ? directive->width : LONGEST_TEXT, length = 1;
    if (most != 1) {
        length = __heapmark_input((size_t)0);
        __heapmark_assume(length >= 1);
        __heapmark_assume(length <= most);
    }
    if (directive->assigns) {
        void *text = directive->target;
        int unit = directive->size;
        __heapmark_scramble(text, length * unit);
        __heapmark_assume(__heapmark_character(text, 0, unit) == first);
        for (size_t i = 1; __heapmark_is_known(length - i) && i < length; i++)
            __heapmark_assume(
                __heapmark_belongs(cursor, directive, __heapmark_character(text, i, unit)));
        if (directive->kind != CHARACTERS)
            __heapmark_set_character(text, length, unit, 0);
    }
    if (directive->size != cursor->unit && __heapmark_input((_Bool)0))
        __heapmark_unsupported("converting a character beyond ASCII");
    _Bool is_short = (directive->width == 0) | (length < most);
    if (directive->kind == CHARACTERS) {
        __heapmark_run_out(stream, is_short);
    } else {
        look_ahead(stream, is_short);
        __heapmark_assume(!__heapmark_belongs(cursor, directive, stream->next));
    }
    return MATCHED;
}

static enum outcome follow(FILE *stream, struct cursor *cursor, struct directive *directive) {
    int kind = directive->kind;
    if (kind == COUNT)
        __heapmark_unsupported("scanf's conversion %n on a stream");
    _Bool skips_space =
        kind == LITERAL ? directive->letter == '%' : kind != CHARACTERS && kind != SET;
    if (skips_space)
        stream->has_next &= !isspace(stream->next);
    if (kind == SPACE) {
        __heapmark_check_readable(stream);
        look_ahead(stream, 1);
    } else if (__heapmark_has_input(stream)) {
        choose_next(stream);
        stream->has_next = 1;
    } else {
        /* glibc clears errno if it meets the end while it skips white space. */
        errno &= -!(stream->at_end & __heapmark_input((_Bool)0));
        return RAN_OUT;
    }
    if (skips_space)
        __heapmark_assume(!isspace(stream->next));

    if (kind == INTEGER || kind == FLOAT)
        return scan_number(stream, directive);
    if (kind == LITERAL) {
        if (stream->next != directive->letter)
            return MISMATCHED;
        stream->has_next = stream->next = 0;
    } else if (kind != SPACE) {
        return scan_text(stream, cursor, directive);
    }
    return MATCHED;
}

static int scan(FILE *stream, const void *format, int unit, va_list arguments) {
    struct cursor cursor = {format, unit, 0};
    struct directive directive;
    va_list rest;
    __builtin_va_copy(rest, arguments);
    for (int assigned = 0;; assigned += directive.assigns) {
        __heapmark_directive(&cursor, &directive, &rest);
        if (directive.kind == END)
            return assigned;
        enum outcome outcome = follow(stream, &cursor, &directive);
        if (outcome != MATCHED)
            return outcome == RAN_OUT && assigned == 0 ? EOF : assigned;
    }
}

int vfscanf(FILE *stream, const char *format, va_list arguments) {
    return scan(stream, format, NARROW, arguments);
}

int vscanf(const char *format, va_list arguments) {
    return scan(stdin, format, NARROW, arguments);
}

int vfwscanf(FILE *stream, const wchar_t *format, va_list arguments) {
    return scan(stream, format, WIDE, arguments);
}

int vwscanf(const wchar_t *format, va_list arguments) {
    return scan(stdin, format, WIDE, arguments);
}

int scanf(const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(stdin, format, NARROW, arguments);
}

int fscanf(FILE *stream, const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(stream, format, NARROW, arguments);
}

int wscanf(const wchar_t *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(stdin, format, WIDE, arguments);
}

int fwscanf(FILE *stream, const wchar_t *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(stream, format, WIDE, arguments);
}

int __isoc99_scanf(const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(stdin, format, NARROW, arguments);
}

int __isoc99_fscanf(FILE *stream, const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(stream, format, NARROW, arguments);
}

int __isoc23_scanf(const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(stdin, format, NARROW, arguments);
}

int __isoc23_fscanf(FILE *stream, const char *format, ...) {
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan(stream, format, NARROW, arguments);
}
