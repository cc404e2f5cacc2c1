/* Reading floating-point numbers from text. If the digits and the power of ten are both exact in
   the type, one multiplication or division rounds correctly; other numbers are unsupported. */

extern int errno;

/* A number that is being read. Nothing is read beyond the character that ends it. */
struct attempt {
    struct reader *reader;
    _Bool has_met_unknown;
};

/* From the first unknown character on, the text seems to have ended. */
static int next(struct attempt *attempt) {
    if (!attempt->has_met_unknown && __heapmark_is_known(attempt->reader->index)) {
        int character = __heapmark_next(attempt->reader);
        if (__heapmark_is_known(character))
            return character;
    }
    attempt->has_met_unknown = 1;
    return 0;
}

/* Whether the sign is a minus. */
static _Bool read_sign(struct attempt *attempt) {
    return next(attempt) && __heapmark_read_sign(attempt->reader);
}

/* Appends digits to a number, and counts them. */
static int read_digits(struct attempt *attempt, double *number) {
    int count = 0;
    for (unsigned digit; (digit = next(attempt) - '0') < 10; attempt->reader->index++, count++)
        *number = *number * 10 + digit;
    return count;
}

static double read_exponent(struct attempt *attempt) {
    size_t start = attempt->reader->index;
    if ((next(attempt) | 0x20) != 'e')
        return 0;
    attempt->reader->index++;
    _Bool negative = read_sign(attempt);
    double digits = 0;
    if (read_digits(attempt, &digits) == 0)
        attempt->reader->index = start;
    return negative ? -digits : digits;
}

static double scale(double digits, _Bool negative, double exponent, _Bool is_single) {
    double places = exponent < 0 ? -exponent : exponent, power = 1;
    if (digits >= (is_single ? 0x1p24 : 0x1p53) || places > (is_single ? 10 : 22))
        __heapmark_unsupported("reading a number with so many digits or so large an exponent");
    for (; places > 0; places--)
        power *= 10;
    power = negative ? -power : power;
    return exponent < 0 ? digits / power : digits * power;
}

/* If there is no number, it does not move. */
double __heapmark_read_float(struct reader *reader, _Bool is_single) {
    struct attempt attempt = {reader, 0};
    size_t start = reader->index;
    _Bool negative = read_sign(&attempt);
    double digits = 0;
    int whole = read_digits(&attempt, &digits), fraction = 0;
    int letter = next(&attempt) | 0x20;
    if (whole ? whole == 1 && digits == 0 && letter == 'x' : letter == 'i' || letter == 'n')
        __heapmark_unsupported("reading a hexadecimal number, an infinity or a NaN");
    if (next(&attempt) == '.') {
        reader->index++;
        fraction = read_digits(&attempt, &digits);
    }
    _Bool has_digits = whole != 0 || fraction != 0;
    double exponent = has_digits ? read_exponent(&attempt) - fraction : 0;
    if (has_digits && !attempt.has_met_unknown)
        return scale(digits, negative, exponent, is_single);
    reader->index = start;
    if (!attempt.has_met_unknown)
        return 0;
    __heapmark_skip_anything(reader);
    errno = __heapmark_approximation((int)0);
    return __heapmark_approximation((double)0);
}

static double convert(const char *text, char **end, _Bool is_single) {
    struct reader reader = {text, NARROW, 0, -1};
    __heapmark_skip_space(&reader);
    size_t start = reader.index;
    double value = __heapmark_read_float(&reader, is_single);
    if (end)
        *end = (char *)text + reader.index * (reader.index != start);
    return value;
}

double strtod(const char *text, char **end) {
    return convert(text, end, 0);
}

float strtof(const char *text, char **end) {
    return convert(text, end, 1);
}

double atof(const char *text) {
    return convert(text, 0, 0);
}
