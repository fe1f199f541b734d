/* One bit for each digit seen in each row, column and box. */
#include <stdio.h>

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int k = 1; k <= n; k++) {
        int row[9] = {0}, column[9] = {0}, box[9] = {0}, solved = 1;
        for (int r = 0; r < 9; r++) {
            for (int c = 0; c < 9; c++) {
                int value, b = r / 3 * 3 + c / 3;
                if (scanf("%d", &value) != 1) return 1;
                int bit = value >= 1 && value <= 9 ? 1 << value : 0;
                if (!bit || (row[r] | column[c] | box[b]) & bit) solved = 0;
                row[r] |= bit;
                column[c] |= bit;
                box[b] |= bit;
            }
        }
        printf("Instancia %d\n%s\n\n", k, solved ? "SIM" : "NAO");
    }
    return 0;
}
