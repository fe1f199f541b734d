#include <stdarg.h>
#include <string.h>
/* This is fscanf, but for the size that follows each argument of %s, %c and %[. */
static __inline__ int juiz_scanf_s(FILE *from, const char *format, ...) {
    void *p[24] = {0};
    int count = 0;
    const char *at = format;
    va_list rest;
    va_start(rest, format);
    while (count < 24 && (at = strchr(at, '%')) != NULL) {
        int stores = at[1] != '*' && at[1] != '%';
        at += 1 + strspn(at + 1, "*0123456789hlLjzt");
        if (*at == '\0') break;
        if (stores) p[count++] = va_arg(rest, void *);
        if (stores && strchr("sc[", *at)) (void)va_arg(rest, unsigned);
        at++;
    }
    va_end(rest);
    return fscanf(from, format, p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], p[9], p[10], p[11],
                  p[12], p[13], p[14], p[15], p[16], p[17], p[18], p[19], p[20], p[21], p[22], p[23]);
}
static __inline__ char *juiz_gets_s(char *line, size_t size) {
    if (!fgets(line, (int)size, stdin)) return NULL;
    line[strcspn(line, "\n")] = '\0';
    return line;
}
/* In C++ an array gives its own size. */
# define JUIZ_SECOND(first, second, ...) second
#define scanf_s(...) juiz_scanf_s(stdin, __VA_ARGS__)
#define fscanf_s(...) juiz_scanf_s(__VA_ARGS__)
#define printf_s(...) printf(__VA_ARGS__)
#define gets_s(line, ...) juiz_gets_s(line, JUIZ_SECOND(0, ##__VA_ARGS__, sizeof(line), 0))
