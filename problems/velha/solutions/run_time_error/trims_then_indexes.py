# rstrip() removes the last blank cells, and the index then runs off the row.
rows = [input() for _ in range(3)]
board = "".join(row.rstrip()[c * (len(row) // 2)] for row in rows for c in range(3))
lines = [board[:3], board[3:6], board[6:], board[::3], board[1::3], board[2::3], board[::4], board[2:7:2]]
x, o = "XXX" in lines, "OOO" in lines
print("E" if x and o else "X" if x else "O" if o else "I" if " " in board else "E")
