DIGITS = set(range(1, 10))

for k in range(1, int(input()) + 1):
    rows = [list(map(int, input().split())) for _ in range(9)]
    columns = list(zip(*rows))
    boxes = [rows[r][c:c + 3] + rows[r + 1][c:c + 3] + rows[r + 2][c:c + 3] for r in (0, 3, 6) for c in (0, 3, 6)]
    solved = all(set(unit) == DIGITS for unit in rows + columns + boxes)
    print(f"Instancia {k}\n{'SIM' if solved else 'NAO'}\n")
