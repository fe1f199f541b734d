/* Takes the number of an edit from the last argument, and ends a copy that loops. */
#include <sys/time.h>
#ifdef __cplusplus
#pragma GCC optimize("O0")
#endif
static int juiz_edit;

__attribute__((constructor)) static void juiz_choose(int count, char **arguments) {
    struct itimerval patience = {{0, 0}, {JUIZ_PATIENCE / 1000000, JUIZ_PATIENCE % 1000000}};
    const char *digit = arguments[count - 1];
    while (*digit) juiz_edit = 10 * juiz_edit + *digit++ - '0';
    setitimer(ITIMER_PROF, &patience, 0);
}
