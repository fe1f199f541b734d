/* Finds a value's bit by shifting once for each unit of it: two billion times for the largest. */
#include <stdio.h>

static unsigned bit(int value) {
    volatile unsigned result = value > 0;
    for (int i = 1; i < value; i++) result <<= 1;
    return result;
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int k = 1; k <= n; k++) {
        unsigned seen[27] = {0};
        for (int i = 0, value; i < 81 && scanf("%d", &value) == 1; i++) {
            seen[i / 9] |= bit(value);
            seen[9 + i % 9] |= bit(value);
            seen[18 + i / 27 * 3 + i % 9 / 3] |= bit(value);
        }
        int solved = 1;
        for (int unit = 0; unit < 27; unit++) solved &= seen[unit] == 511;
        printf("Instancia %d\n%s\n\n", k, solved ? "SIM" : "NAO");
    }
    return 0;
}
