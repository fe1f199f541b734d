# Keeps a large note of each blank until it meets a mark, which on an empty board is never.
rows = [input() for _ in range(3)]
board = "".join(row[::2] if len(row) == 5 else row for row in rows)
notes = []
while board[len(notes) % 9] == " ":
    notes.append(board * 10_000_000)
lines = [board[:3], board[3:6], board[6:], board[::3], board[1::3], board[2::3], board[::4], board[2:7:2]]
x, o = "XXX" in lines, "OOO" in lines
print("E" if x and o else "X" if x else "O" if o else "I" if " " in board else "E")
