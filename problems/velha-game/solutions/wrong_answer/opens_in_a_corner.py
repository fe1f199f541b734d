# The computer opens on square 1.
import random

LINES = ["123", "456", "789", "147", "258", "369", "159", "357"]
board = list(" X23456789")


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
        board[random.choice(free())] = "X"
    show()
print("You won!" if won("O") else "I won!" if won("X") else "Tie!")
