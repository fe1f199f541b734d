# The five functions that the course asks for, on a list of three rows.
from random import randrange


def display_board(board):
    print("+-------" * 3 + "+")
    for row in board:
        print("|       " * 3 + "|")
        print("".join(f"|   {cell}   " for cell in row) + "|")
        print("|       " * 3 + "|")
        print("+-------" * 3 + "+")


def make_list_of_free_fields(board):
    return [(row, col) for row in range(3) for col in range(3) if board[row][col] not in ("X", "O")]


def enter_move(board):
    while True:
        try:
            move = int(input("Enter your move: "))
        except ValueError:
            print("Type a number.")
            continue
        row, col = divmod(move - 1, 3)
        if not 1 <= move <= 9:
            print("Type a number from 1 to 9.")
        elif (row, col) not in make_list_of_free_fields(board):
            print("That square is taken.")
        else:
            board[row][col] = "O"
            return


def draw_move(board):
    free = make_list_of_free_fields(board)
    row, col = free[randrange(len(free))]
    board[row][col] = "X"


def victory_for(board, sign):
    columns = [[board[row][col] for row in range(3)] for col in range(3)]
    diagonals = [[board[i][i] for i in range(3)], [board[i][2 - i] for i in range(3)]]
    return [sign] * 3 in board + columns + diagonals


board = [[1, 2, 3], [4, "X", 6], [7, 8, 9]]
users_turn = True
display_board(board)
while make_list_of_free_fields(board) and not victory_for(board, "X") and not victory_for(board, "O"):
    if users_turn:
        enter_move(board)
    else:
        draw_move(board)
    users_turn = not users_turn
    display_board(board)

if victory_for(board, "O"):
    print("You won!")
elif victory_for(board, "X"):
    print("I won!")
else:
    print("Tie!")
