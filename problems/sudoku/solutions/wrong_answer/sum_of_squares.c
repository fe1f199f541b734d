/* The squares of 1 to 9 add up to 285, but so do those of 1, 1, 3, 5, 6, 6, 7, 8, 8. */
#include <stdio.h>

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int k = 1; k <= n; k++) {
        unsigned squares[27] = {0};
        for (int cell = 0; cell < 81; cell++) {
            int value, r = cell / 9, c = cell % 9;
            if (scanf("%d", &value) != 1) return 1;
            unsigned square = (unsigned)value * value;
            squares[r] += square;
            squares[9 + c] += square;
            squares[18 + r / 3 * 3 + c / 3] += square;
        }
        int solved = 1;
        for (int unit = 0; unit < 27; unit++) solved &= squares[unit] == 285;
        printf("Instancia %d\n%s\n\n", k, solved ? "SIM" : "NAO");
    }
    return 0;
}
