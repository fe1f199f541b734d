/* Taking letter case and accents out of a token. */

#define ROWS(table) (sizeof(table) / sizeof((table)[0]))

static int compare_to_range(const void *key, const void *row) {
    long character = *(const long *)key;
    const long *range = (const long *)row;
    return character < range[0] ? -1 : character > range[1];
}

static int compare_to_first(const void *key, const void *row) {
    long character = *(const long *)key, first = *(const long *)row;
    return character < first ? -1 : character > first;
}

static int is_letter(long character) {
    return bsearch(&character, LETTERS, ROWS(LETTERS), sizeof LETTERS[0], compare_to_range) != NULL;
}

/* The stroke that crosses out an equals sign is not an accent. */
static int is_accent(long character) {
    return character >= 0x300 && character <= 0x36F && character != 0x338;
}

/* Writes what a table makes of a character, and returns how many characters that is. */
static int replace(const long (*table)[5], size_t rows, long character, long parts[4]) {
    const long *row = (const long *)bsearch(&character, table, rows, sizeof *table, compare_to_first);
    int count = 0;
    parts[0] = character;
    if (!row) return 1;
    for (; count < 4 && row[count + 1]; count++) parts[count] = row[count + 1];
    return count;
}

static int decompose(long character, long parts[4]) {
    long syllable = character - 0xAC00;
    if (syllable < 0 || syllable >= 11172) {
        return replace(DECOMPOSITIONS, ROWS(DECOMPOSITIONS), character, parts);
    }
    /* A Hangul syllable is a consonant, one of 21 vowels, and one of 27 consonants or none. */
    parts[0] = 0x1100 + syllable / (21 * 28);
    parts[1] = 0x1161 + syllable / 28 % 21;
    parts[2] = 0x11A7 + syllable % 28;
    return syllable % 28 ? 3 : 2;
}

static void push_lowercase(Buffer *folded, long character) {
    long parts[4];
    if (FOLDING != KEEP_CASE && character >= 'A' && character <= 'Z') character += 'a' - 'A';
    /* Greek has two small sigmas for one capital. */
    if (FOLDING == FOLD_UNICODE && character == 0x3C2) character = 0x3C3;
    int count = replace(LOWERCASE, ROWS(LOWERCASE), character, parts);
    for (int index = 0; index < count; index++) encode(folded, parts[index]);
}

/* Bytes that are not UTF-8 are kept as they are. */
static Span fold(Span token, Buffer *folded) {
    int is_after_letter = 0;
    clear(folded);
    while (token.start < token.end) {
        long character, parts[4];
        size_t length = decode(token, &character);
        if (length == 0) {
            push(folded, *token.start++);
            is_after_letter = 0;
            continue;
        }
        token.start += length;
        if (!IGNORES_ACCENTS) {
            push_lowercase(folded, character);
            continue;
        }
        int count = decompose(character, parts);
        for (int index = 0; index < count; index++) {
            if (is_after_letter && is_accent(parts[index])) continue;
            is_after_letter = is_letter(parts[index]);
            push_lowercase(folded, parts[index]);
        }
    }
    return span_of(folded);
}
