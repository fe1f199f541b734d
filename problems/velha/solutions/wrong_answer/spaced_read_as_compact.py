# Takes a row as spaced only if it splits into three marks, so "X O  " is read as X, blank, O.
rows = [input() for _ in range(3)]
board = "".join("".join(row.split()) if len(row.split()) == 3 else row[:3] for row in rows)
lines = [board[:3], board[3:6], board[6:], board[::3], board[1::3], board[2::3], board[::4], board[2:7:2]]
x, o = "XXX" in lines, "OOO" in lines
print("E" if x and o else "X" if x else "O" if o else "I" if " " in board else "E")
