# Uses each value as an index, which a 10 is too large to be.
for k in range(1, int(input()) + 1):
    counts = [[0] * 10 for _ in range(27)]
    for r in range(9):
        for c, value in enumerate(map(int, input().split())):
            for unit in (r, 9 + c, 18 + r // 3 * 3 + c // 3):
                counts[unit][value] += 1
    solved = all(unit[1:] == [1] * 9 for unit in counts)
    print(f"Instancia {k}\n{'SIM' if solved else 'NAO'}\n")
