/* Goes round the board until it meets a mark, which on an empty board is never. */
#include <stdio.h>
#include <string.h>

static char board[3][3];

static int has_won(char p) {
    for (int i = 0; i < 3; i++) {
        if (board[i][0] == p && board[i][1] == p && board[i][2] == p) return 1;
        if (board[0][i] == p && board[1][i] == p && board[2][i] == p) return 1;
    }
    return board[1][1] == p && ((board[0][0] == p && board[2][2] == p) || (board[0][2] == p && board[2][0] == p));
}

int main(void) {
    for (int r = 0; r < 3; r++) {
        char line[16];
        if (!fgets(line, sizeof line, stdin)) return 1;
        int step = strcspn(line, "\n") == 5 ? 2 : 1;
        for (int c = 0; c < 3; c++) board[r][c] = line[c * step];
    }
    volatile int first = 0;
    while (board[first / 3][first % 3] == ' ') first = (first + 1) % 9;
    int x = has_won('X'), o = has_won('O'), full = !memchr(board, ' ', sizeof board);
    puts(x && o ? "E" : x ? "X" : o ? "O" : full ? "E" : "I");
    return 0;
}
