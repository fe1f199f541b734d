/* The comparison of an output with its answer. */

/* A message quotes this many bytes of a token. */
enum { LONGEST_QUOTE = 40 };

static void quote(Span token) {
    fputc('"', stderr);
    for (size_t index = 0; index < length_of(token) && index < LONGEST_QUOTE; index++) {
        Byte byte = token.start[index];
        fprintf(stderr, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02X", byte);
    }
    fputs(length_of(token) > LONGEST_QUOTE ? "...\"" : "\"", stderr);
}

static int reject(int status, Span output, Span got, Span expected) {
    Span before = {output.start, got.start};
    fprintf(stderr, "line %lu: expected ", (unsigned long)count_newlines(before) + 1);
    quote(expected);
    fputs(", got ", stderr);
    quote(got);
    fputc('\n', stderr);
    return status;
}

static int compare_numbers(Span output, Span answer) {
    static Number got, expected;
    got.span.end = output.start;
    expected.span.end = answer.start;
    for (;;) {
        next_number(output, &got);
        next_number(answer, &expected);
        int found = (length_of(got.span) > 0) + (length_of(expected.span) > 0);
        if (found == 0) return ACCEPTED;
        if (found == 1 || !number_passes(&got, &expected)) {
            return reject(WRONG_ANSWER, output, got.span, expected.span);
        }
    }
}

static Span take_spacing(Span *text) {
    Span spacing = *text;
    while (text->start < text->end && is_space(*text->start)) text->start++;
    spacing.end = text->start;
    return spacing;
}

static Span take_token(Span *text) {
    Span token = *text;
    while (text->start < text->end && !is_space(*text->start)) text->start++;
    token.end = text->start;
    return token;
}

static int token_passes(Span got, Span expected) {
    static Buffer folded_got, folded_expected;
    double a, b;
    if (same_bytes(got, expected)) return 1;
    if (has_tolerance() && parse_token(got, &a) && parse_token(expected, &b) && are_near(a, b)) return 1;
    return same_bytes(fold(got, &folded_got), fold(expected, &folded_expected));
}

static Span after_last_newline(Span spacing) {
    Span rest = {spacing.end, spacing.end};
    while (rest.start > spacing.start && rest.start[-1] != '\n') rest.start--;
    return rest;
}

/* Judges the whitespace that comes before a token. */
static int spacing_passes(Span got, Span expected) {
    if (MODE == TOKENS || MODE == NUMBERS || same_bytes(got, expected)) return 1;
    if (MODE == EXACT || count_newlines(got) != count_newlines(expected)) return 0;
    return MODE == LINE_TOKENS || same_bytes(after_last_newline(got), after_last_newline(expected));
}

/* A wrong token matters more than wrong spacing, wherever each is. */
static int compare_tokens(Span output, Span answer) {
    Span rest = output, wrong_spacing = output, right_spacing = answer;
    int has_wrong_spacing = 0, has_ended = 0;
    while (!has_ended) {
        Span got_spacing = take_spacing(&rest), expected_spacing = take_spacing(&answer);
        Span got = take_token(&rest), expected = take_token(&answer);
        if (!token_passes(got, expected)) return reject(WRONG_ANSWER, output, got, expected);
        has_ended = length_of(got) == 0;
        if (has_wrong_spacing || (has_ended && MODE != EXACT)) continue;
        has_wrong_spacing = !spacing_passes(got_spacing, expected_spacing);
        wrong_spacing = got_spacing;
        right_spacing = expected_spacing;
    }
    return has_wrong_spacing ? reject(PRESENTATION_ERROR, output, wrong_spacing, right_spacing) : ACCEPTED;
}

int main(int count, char **arguments) {
    static Buffer output, answer;
    if (count < 4) {
        fputs("usage: checker input output answer\n", stderr);
        return FAILED;
    }
    read_file(arguments[2], &output);
    read_file(arguments[3], &answer);
    if (same_bytes(span_of(&output), span_of(&answer))) return ACCEPTED;
    clean(&answer);
    if (MODE == NUMBERS) {
        int status = compare_numbers(span_of(&output), span_of(&answer));
        if (status != ACCEPTED) return status;
        enum WordMatch words = match_words(span_of(&output), span_of(&answer));
        if (words == OTHER_WORDS) fputs("a word that tells one answer from another is wrong\n", stderr);
        if (words != NO_WORDS) return words == SAME_WORDS ? ACCEPTED : WRONG_ANSWER;
    }
    return compare_tokens(span_of(&output), span_of(&answer));
}
