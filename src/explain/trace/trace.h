/* What a traced C or C++ program calls. `trail.rs` reads the marks that it prints. */
#include <stdio.h>
#ifdef __cplusplus
#pragma GCC optimize("O0")
#define JUIZ_KIND_OF(type, kind) static inline int juiz_kind(const type *) { return kind; }
JUIZ_KIND_OF(volatile void, 0) JUIZ_KIND_OF(char, 'c') JUIZ_KIND_OF(bool, 'u')
JUIZ_KIND_OF(short, 'i') JUIZ_KIND_OF(int, 'i') JUIZ_KIND_OF(long, 'i') JUIZ_KIND_OF(long long, 'i')
JUIZ_KIND_OF(unsigned, 'u') JUIZ_KIND_OF(unsigned long, 'u') JUIZ_KIND_OF(unsigned long long, 'u')
JUIZ_KIND_OF(float, 'f') JUIZ_KIND_OF(double, 'f')
#define JUIZ_KIND(item) juiz_kind(&item)
#else
#define JUIZ_KIND(item) __extension__ _Generic(item, char: 'c', _Bool: 'u', short: 'i', int: 'i', \
    long: 'i', long long: 'i', unsigned: 'u', unsigned long: 'u', unsigned long long: 'u', \
    float: 'f', double: 'f', default: 0)
#endif

/* A variable that is declared with no value is filled with this byte. */
#define JUIZ_UNSET_BYTE 0x9b
#define JUIZ_UNSET(name) __builtin_memset((void *)&name, JUIZ_UNSET_BYTE, sizeof name);

static int juiz_is_unset(const char *bytes, size_t size) {
    while (size > 0 && (unsigned char)bytes[size - 1] == JUIZ_UNSET_BYTE) size--;
    return size == 0;
}

static void juiz_letter(int letter) {
    if (letter == '\n') fputs("\\n", stdout);
    else printf(letter < ' ' || letter > '~' ? "\\x%02x" : "%c", letter & 255);
}

static void juiz_item(const char *at, size_t size, int kind) {
    long long whole = size == 1 ? *at : size == 2 ? *(short *)at : size == 4 ? *(int *)at : *(long long *)at;
    if (juiz_is_unset(at, size)) putchar('?');
    else if (kind == 'c') putchar('\''), juiz_letter(*at), putchar('\'');
    else if (kind == 'f') printf(size == 4 ? "%.7g" : "%.15g", size == 4 ? *(float *)at : *(double *)at);
    else printf(kind == 'u' ? "%llu" : "%lld", kind == 'u' && size == 4 ? (unsigned)whole : whole);
}

/* `count` is -1 for a variable that is no array. */
static void juiz_value(const char *name, const void *start, long count, size_t size, int kind) {
    const char *at = (const char *)start;
    long shown = 0;
    if (!kind) return;
    printf("\002%s=", name);
    if (count < 0 || (count > 0 && count <= 4096 && juiz_is_unset(at, size * count))) {
        juiz_item(at, size, kind);
    } else if (kind == 'c') {
        putchar('"');
        while (shown < count && shown < 40 && at[shown] && !juiz_is_unset(at + shown, 1)) juiz_letter(at[shown++]);
        fputs(shown == 40 ? "...\"" : "\"", stdout);
    } else {
        for (putchar('['); shown < count && shown < 8; shown++) {
            fputs(shown ? ", " : "", stdout);
            juiz_item(at + shown * size, size, kind);
        }
        fputs(shown < count ? ", ...]" : "]", stdout);
    }
}

#define JUIZ_ARRAY(name) juiz_value(#name, &name[0], sizeof name / sizeof name[0], sizeof name[0], JUIZ_KIND(name[0]));
#ifdef __cplusplus
template <class T> static auto juiz_object(const char *name, const T *at, int) -> decltype(at->size(), at->data(), void()) {
    juiz_value(name, at->data(), at->size(), sizeof *at->data(), juiz_kind(at->data()));
}
template <class T> static void juiz_object(const char *name, const T *at, long) { juiz_value(name, at, -1, sizeof *at, juiz_kind(at)); }
static inline void juiz_object(const char *, const volatile void *, ...) {}
#define JUIZ_VALUE(name) juiz_object(#name, &name, 0);
#else
#define JUIZ_VALUE(name) juiz_value(#name, &name, -1, sizeof name, JUIZ_KIND(name));
#endif

static void juiz_open(const char *mark) { printf("\001%s", mark); }

static void juiz_close(void) {
    static long steps;
    putchar(3);
    fflush(stdout);
    if (++steps == JUIZ_MOST_STEPS) __builtin__exit(0);
}
