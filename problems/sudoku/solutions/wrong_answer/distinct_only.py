# Nine different numbers need not be 1 to 9.
for k in range(1, int(input()) + 1):
    cells = [word for _ in range(9) for word in input().split()]
    pairs = {(unit, word) for i, word in enumerate(cells) for unit in (i // 9, 9 + i % 9, 18 + i // 27 * 3 + i % 9 // 3)}
    print(f"Instancia {k}\n{'SIM' if len(pairs) == 243 else 'NAO'}\n")
