# Three equal cells count as a win even when they are blank.
rows = [input() for _ in range(3)]
board = "".join(row[::2] if len(row) == 5 else row for row in rows)
lines = [board[:3], board[3:6], board[6:], board[::3], board[1::3], board[2::3], board[::4], board[2:7:2]]
winners = {a for a, b, c in lines if a == b == c}
print(winners.pop() if len(winners) == 1 else "I" if not winners and " " in board else "E")
