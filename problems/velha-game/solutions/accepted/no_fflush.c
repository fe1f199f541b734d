/* Never flushes: on a terminal, the C library does that. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static char board[] = "1234X6789";

static void show(void) {
    for (int i = 0; i < 9; i += 3) {
        printf("+-------+-------+-------+\n|       |       |       |\n");
        printf("|   %c   |   %c   |   %c   |\n", board[i], board[i + 1], board[i + 2]);
        printf("|       |       |       |\n");
    }
    printf("+-------+-------+-------+\n");
}

static int won(char mark) {
    static const int lines[8][3] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6},
                                    {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};
    for (int i = 0; i < 8; i++)
        if (board[lines[i][0]] == mark && board[lines[i][1]] == mark && board[lines[i][2]] == mark)
            return 1;
    return 0;
}

static int is_free(int square) {
    return square >= 1 && square <= 9 && board[square - 1] == '0' + square;
}

static int ask(void) {
    for (;;) {
        int square = 0, c;
        printf("Your move: ");
        if (scanf("%d", &square) == EOF)
            exit(2);
        while ((c = getchar()) != '\n' && c != EOF) {}
        if (is_free(square))
            return square;
        printf("Choose a free square.\n");
    }
}

int main(void) {
    srand(time(NULL));
    show();
    for (int round = 0; round < 4 && !won('X') && !won('O'); round++) {
        board[ask() - 1] = 'O';
        show();
        if (!won('O')) {
            int square;
            do square = rand() % 9 + 1; while (!is_free(square));
            board[square - 1] = 'X';
            show();
        }
    }
    puts(won('O') ? "Player O wins" : won('X') ? "Player X wins" : "It's a draw");
    return 0;
}
