# The computer may draw a square that O holds.
import random

LINES = ["123", "456", "789", "147", "258", "369", "159", "357"]
board = list(" 1234X6789")


def show():
    for row in board[1:4], board[4:7], board[7:]:
        print("+-------+-------+-------+\n|       |       |       |")
        print("|   {}   |   {}   |   {}   |\n|       |       |       |".format(*row))
    print("+-------+-------+-------+")


def free():
    return [int(cell) for cell in board if cell.isdigit()]


def won(mark):
    return any(all(board[int(square)] == mark for square in line) for line in LINES)


show()
while free() and not won("X") and not won("O"):
    move = input("Enter your move: ")
    if not move.isdigit() or int(move) not in free():
        print("Choose a free square.")
        continue
    board[int(move)] = "O"
    if not won("O"):
        board[random.choice([n for n in range(1, 10) if board[n] != "X"])] = "X"
    show()
print("You won!" if won("O") else "I won!" if won("X") else "Tie!")
