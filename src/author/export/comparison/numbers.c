/* Numbers: as whole tokens, and among the words of a text. */

/* A longer token is not a number to which a tolerance applies. */
enum { LONGEST_TOKEN = 4096 };
/* This many digits are more than a double holds. */
enum { KEPT_DIGITS = 40 };
/* An exponent that has reached this takes no further digit. */
static const long long LARGE_EXPONENT = 100000000000000000LL;

static int has_tolerance(void) { return ABSOLUTE_TOLERANCE >= 0 || RELATIVE_TOLERANCE >= 0; }

static double magnitude(double value) { return value < 0 ? -value : value; }

/* The variables are volatile so that every machine rounds each step to a double. */
static int is_within(double got, double expected, double tolerance) {
    double larger = magnitude(magnitude(got) > magnitude(expected) ? got : expected);
    volatile double allowed = tolerance;
    /* A difference of exactly the tolerance, written in decimal, may round to just above it. */
    volatile double slack = DBL_EPSILON * larger;
    volatile double most = allowed + (slack < allowed ? slack : allowed);
    volatile double difference = magnitude(got - expected);
    return difference <= most;
}

static int are_near(double got, double expected) {
    if (magnitude(got) > DBL_MAX || magnitude(expected) > DBL_MAX) return 0;
    if (ABSOLUTE_TOLERANCE >= 0 && is_within(got, expected, ABSOLUTE_TOLERANCE)) return 1;
    return RELATIVE_TOLERANCE >= 0 && is_within(got, expected, RELATIVE_TOLERANCE * magnitude(expected));
}

/* Reads a token that is a decimal number. Hexadecimal, `nan` and `inf` are words. */
static int parse_token(Span token, double *value) {
    char text[LONGEST_TOKEN + 1], *end;
    size_t length = length_of(token);
    if (length == 0 || length > LONGEST_TOKEN) return 0;
    memcpy(text, token.start, length);
    text[length] = '\0';
    if (strspn(text, "0123456789+-.eE") != length) return 0;
    *value = strtod(text, &end);
    return end == text + length;
}

/* The value is 0.digits times ten to the exponent. The digits neither start nor end with a 0. */
typedef struct {
    Span span;
    int is_negative;
    Buffer digits;
    long long exponent;
} Number;

static int ends_in_letter_or_digit(Span text) {
    for (size_t length = 1; length <= 4 && length <= length_of(text); length++) {
        Span last = {text.end - length, text.end};
        long character;
        if (decode(last, &character) != length) continue;
        return is_digit(*last.start) || is_letter(character) || is_accent(character);
    }
    return 0;
}

/* Takes a mark from the end of a text, unless it directly follows a letter or a digit. */
static int take_mark(Span *text, const char *mark) {
    if (!ends_with(*text, mark)) return 0;
    Span before = {text->start, text->end - strlen(mark)};
    if (ends_in_letter_or_digit(before)) return 0;
    *text = before;
    return 1;
}

static const Byte *take_digits(const Byte *at, const Byte *end, Number *number) {
    for (; at < end && is_digit(*at); at++) {
        if (*at == '0' && number->digits.length == 0) {
            number->exponent--;
        } else {
            push(&number->digits, *at);
        }
    }
    return at;
}

static const Byte *take_exponent(const Byte *mark, const Byte *end, Number *number) {
    long long exponent = 0;
    if (mark == end || (*mark != 'e' && *mark != 'E')) return mark;
    const Byte *at = mark + 1;
    int is_negative = at < end && *at == '-';
    if (at < end && (*at == '-' || *at == '+')) at++;
    if (at == end || !is_digit(*at)) return mark;
    for (; at < end && is_digit(*at) && exponent < LARGE_EXPONENT; at++) {
        exponent = exponent * 10 + (*at - '0');
    }
    number->exponent += is_negative ? -exponent : exponent;
    return at;
}

/* Replaces a number of a text with the next. If there is none, its span is left empty. */
static void next_number(Span text, Number *number) {
    const Byte *at = number->span.end;
    while (at < text.end && !is_digit(*at)) at++;
    number->span.start = number->span.end = at;
    if (at == text.end) return;

    Span before = {text.start, at};
    int is_fraction = !ends_with(before, "..") && take_mark(&before, ".");
    number->is_negative = take_mark(&before, "-") || take_mark(&before, "\xE2\x88\x92");
    number->span.start = before.end;
    number->exponent = 0;
    clear(&number->digits);

    const Byte *first = at;
    at = take_digits(at, text.end, number);
    if (!is_fraction) {
        number->exponent += at - first;
        if (text.end - at >= 2 && at[0] == '.' && is_digit(at[1])) {
            at = take_digits(at + 1, text.end, number);
        }
    }
    number->span.end = take_exponent(at, text.end, number);

    while (ends_with(span_of(&number->digits), "0")) number->digits.length--;
    if (number->digits.length == 0) {
        number->is_negative = 0;
        number->exponent = 0;
    }
}

static double value_of(const Number *number) {
    char text[KEPT_DIGITS + 32];
    size_t count = number->digits.length;
    if (count > KEPT_DIGITS) count = KEPT_DIGITS;
    snprintf(text, sizeof text, "%s0.%.*se%lld", number->is_negative ? "-" : "", (int)count,
             (const char *)number->digits.bytes, number->exponent);
    return strtod(text, NULL);
}

static int number_passes(const Number *got, const Number *expected) {
    if (got->is_negative == expected->is_negative && got->exponent == expected->exponent &&
        same_bytes(span_of(&got->digits), span_of(&expected->digits))) {
        return 1;
    }
    return has_tolerance() && are_near(value_of(got), value_of(expected));
}
