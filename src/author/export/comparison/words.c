/* The words that count when numbers are compared. A list has a zero byte after each word. */

static void end_word(Buffer *list) {
    if (list->length > 0 && list->bytes[list->length - 1] != 0) push(list, 0);
}

static void add_words(Buffer *list, Span between_numbers) {
    static Buffer folded;
    Span text = fold(between_numbers, &folded);
    size_t word_start = list->length;
    while (text.start < text.end) {
        long character;
        size_t length = decode(text, &character);
        int is_short = list->length > word_start && list->length <= word_start + 2;
        int is_sign = length == 1 && ((character >= '<' && character <= '>') ||
                                      (is_short && (character == '+' || character == '-')));
        if (length > 0 && is_letter(character)) {
            encode(list, character);
        } else {
            end_word(list);
            if (is_sign) push(list, character);
            end_word(list);
            word_start = list->length;
        }
        text.start += length > 0 ? length : 1;
    }
    end_word(list);
}

/* Lists the words of a text, and returns whether it has a number. */
static int list_words(Span text, Buffer *list) {
    static Number number;
    int has_number = 0;
    clear(list);
    number.span.end = text.start;
    do {
        Span between = {number.span.end, NULL};
        next_number(text, &number);
        between.end = number.span.start;
        add_words(list, between);
        has_number |= length_of(number.span) > 0;
    } while (length_of(number.span) > 0);
    return has_number;
}

static const char *next_word(const char *word) { return word + strlen(word) + 1; }

static int compare_words(const void *word, const void *row) {
    return strcmp((const char *)word, *(const char *const *)row);
}

/* The words that count: those of a sorted table, and those of a part of the answer's list. */
typedef struct {
    const char *const *table;
    size_t rows;
    const char *own, *own_end;
} Counting;

static int counts(const Counting *counting, const char *word) {
    for (const char *own = counting->own; own < counting->own_end; own = next_word(own)) {
        if (strcmp(own, word) == 0) return 1;
    }
    return bsearch(word, counting->table, counting->rows, sizeof(char *), compare_words) != NULL;
}

/* The first word that counts from `word` on, or else the end of its list. */
static const char *first_counting(const Counting *counting, const char *word, const char *end) {
    while (word < end && !counts(counting, word)) word = next_word(word);
    return word;
}

enum WordMatch { SAME_WORDS, OTHER_WORDS, NO_WORDS };

/* Judges the words of texts whose numbers agree. */
static enum WordMatch match_words(Span output, Span answer) {
    static Buffer got_list, expected_list;
    int has_number = list_words(answer, &expected_list);
    list_words(output, &got_list);
    const char *got = (const char *)got_list.bytes, *got_end = got + got_list.length;
    const char *expected = (const char *)expected_list.bytes, *end = expected + expected_list.length;
    Counting counting = {BESIDE_NUMBERS, ROWS(BESIDE_NUMBERS) - 1, end, end};
    if (!has_number) {
        Span blank = answer;
        while (blank.start < blank.end && is_space(*blank.start)) blank.start++;
        if (expected == end && length_of(blank) > 0) return NO_WORDS;
        counting.table = WITHOUT_NUMBERS;
        counting.rows = ROWS(WITHOUT_NUMBERS) - 1;
    }
    /* No answer is met by printing nothing. Where others show what varies, its last word will do. */
    if (!has_number && expected < end && first_counting(&counting, expected, end) == end) {
        counting.own = expected;
        while (counting.rows > 0 && next_word(counting.own) < end) counting.own = next_word(counting.own);
    }
    for (;; got = next_word(got), expected = next_word(expected)) {
        got = first_counting(&counting, got, got_end);
        expected = first_counting(&counting, expected, end);
        if (got == got_end && expected == end) return SAME_WORDS;
        if (got == got_end || expected == end || strcmp(got, expected) != 0) return OTHER_WORDS;
    }
}
