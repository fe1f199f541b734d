/* Leaves a grid at its first fault, so that the rest of it is read as the next grid. */
#include <stdio.h>

static int read_grid(void) {
    char seen[27][10] = {{0}};
    for (int cell = 0; cell < 81; cell++) {
        int value, r = cell / 9, c = cell % 9;
        if (scanf("%d", &value) != 1 || value < 1 || value > 9) return 0;
        if (seen[r][value]++ || seen[9 + c][value]++ || seen[18 + r / 3 * 3 + c / 3][value]++) return 0;
    }
    return 1;
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int k = 1; k <= n; k++) printf("Instancia %d\n%s\n\n", k, read_grid() ? "SIM" : "NAO");
    return 0;
}
