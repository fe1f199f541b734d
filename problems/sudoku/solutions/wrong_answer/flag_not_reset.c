/* After one NAO, every grid is NAO. */
#include <stdio.h>

int main(void) {
    int n, solved = 1;
    if (scanf("%d", &n) != 1) return 1;
    for (int k = 1; k <= n; k++) {
        char seen[27][10] = {{0}};
        for (int i = 0, v; i < 81 && scanf("%d", &v) == 1; i++)
            if (v < 1 || v > 9 || seen[i / 9][v]++ || seen[9 + i % 9][v]++ || seen[18 + i / 27 * 3 + i % 9 / 3][v]++)
                solved = 0;
        printf("Instancia %d\n%s\n\n", k, solved ? "SIM" : "NAO");
    }
    return 0;
}
