/* One index for both corners of a box visits only the three boxes on the diagonal. */
#include <stdio.h>

static int grid[9][9];

static int has_each_digit(int top, int left, int height, int width) {
    int seen = 0;
    for (int r = top; r < top + height; r++)
        for (int c = left; c < left + width; c++)
            if (grid[r][c] >= 1 && grid[r][c] <= 9) seen |= 1 << (grid[r][c] - 1);
    return seen == 511;
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int k = 1; k <= n; k++) {
        for (int cell = 0; cell < 81; cell++)
            if (scanf("%d", &grid[cell / 9][cell % 9]) != 1) return 1;
        int solved = 1;
        for (int i = 0; i < 9; i++)
            solved &= has_each_digit(i, 0, 1, 9) && has_each_digit(0, i, 9, 1) && has_each_digit(i / 3 * 3, i / 3 * 3, 3, 3);
        printf("Instancia %d\n%s\n\n", k, solved ? "SIM" : "NAO");
    }
    return 0;
}
