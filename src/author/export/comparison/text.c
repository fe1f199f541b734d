/* Bytes, files and UTF-8. */

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum Status { ACCEPTED = 0, WRONG_ANSWER = 1, PRESENTATION_ERROR = 2, FAILED = 3 };

typedef unsigned char Byte;

/* The bytes from `start` up to `end`. */
typedef struct {
    const Byte *start, *end;
} Span;

typedef struct {
    Byte *bytes;
    size_t length, capacity;
} Buffer;

static void fail(const char *what) {
    perror(what);
    exit(FAILED);
}

static void reserve(Buffer *buffer, size_t more) {
    if (buffer->capacity - buffer->length >= more) return;
    buffer->capacity = buffer->capacity * 2 + more;
    buffer->bytes = (Byte *)realloc(buffer->bytes, buffer->capacity);
    if (!buffer->bytes) fail("realloc");
}

static void push(Buffer *buffer, long byte) {
    reserve(buffer, 1);
    buffer->bytes[buffer->length++] = (Byte)byte;
}

static void clear(Buffer *buffer) {
    buffer->length = 0;
    reserve(buffer, 1);
}

static Span span_of(const Buffer *buffer) {
    Span span = {buffer->bytes, buffer->bytes + buffer->length};
    return span;
}

static size_t length_of(Span span) { return (size_t)(span.end - span.start); }

static int same_bytes(Span a, Span b) {
    return length_of(a) == length_of(b) && memcmp(a.start, b.start, length_of(a)) == 0;
}

static int ends_with(Span span, const char *suffix) {
    size_t length = strlen(suffix);
    return length_of(span) >= length && memcmp(span.end - length, suffix, length) == 0;
}

static size_t count_newlines(Span span) {
    size_t count = 0;
    for (const Byte *at = span.start; at < span.end; at++) count += *at == '\n';
    return count;
}

static int is_space(Byte byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

static int is_digit(Byte byte) { return byte >= '0' && byte <= '9'; }

static void read_file(const char *path, Buffer *text) {
    FILE *file = fopen(path, "rb");
    if (!file) fail(path);
    while (!feof(file)) {
        reserve(text, 1 << 16);
        text->length += fread(text->bytes + text->length, 1, text->capacity - text->length, file);
        if (ferror(file)) fail(path);
    }
    fclose(file);
}

/* Drops a byte-order mark, and ends every line in LF. In a file with no LF, the lines end in CR. */
static void clean(Buffer *text) {
    Byte *bytes = text->bytes;
    size_t from = text->length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    size_t to = 0;
    int has_newline = memchr(bytes, '\n', text->length) != NULL;
    for (; from < text->length; from++) {
        if (bytes[from] == '\r' && from + 1 < text->length && bytes[from + 1] == '\n') continue;
        bytes[to++] = bytes[from] == '\r' && !has_newline ? (Byte)'\n' : bytes[from];
    }
    text->length = to;
    if (to > 0 && bytes[to - 1] != '\n') push(text, '\n');
}

/* Reads the character at the start of a span. Returns its length, or 0 if it is not UTF-8. */
static size_t decode(Span span, long *character) {
    static const long SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    Byte first = *span.start;
    size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    *character = first;
    if (first < 0x80) return 1;
    if (first < 0xC0 || first > 0xF4 || length > length_of(span)) return 0;
    *character = first & (0x7F >> length);
    for (size_t index = 1; index < length; index++) {
        if ((span.start[index] & 0xC0) != 0x80) return 0;
        *character = *character << 6 | (span.start[index] & 0x3F);
    }
    if (*character >= 0xD800 && *character <= 0xDFFF) return 0;
    return *character >= SMALLEST[length] && *character <= 0x10FFFF ? length : 0;
}

static void encode(Buffer *buffer, long character) {
    static const long LEAD[] = {0, 0xC0, 0xE0, 0xF0};
    int rest = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    push(buffer, LEAD[rest] | character >> 6 * rest);
    while (rest-- > 0) push(buffer, 0x80 | (character >> 6 * rest & 0x3F));
}
