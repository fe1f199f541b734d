# Checks the rows and columns, and forgets the boxes.
for k in range(1, int(input()) + 1):
    rows = [input().split() for _ in range(9)]
    solved = all(set(unit) == set("123456789") for unit in rows + list(zip(*rows)))
    print(f"Instancia {k}\n{'SIM' if solved else 'NAO'}\n")
