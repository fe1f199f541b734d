# Puts blank lines between the answers, not after each.
def answer(k):
    cells = [int(word) for _ in range(9) for word in input().split()]
    pairs = {(unit, v) for i, v in enumerate(cells) if 1 <= v <= 9 for unit in (i // 9, 9 + i % 9, 18 + i // 27 * 3 + i % 9 // 3)}
    return f"Instancia {k}\n{'SIM' if len(pairs) == 243 else 'NAO'}"


print("\n\n".join(answer(k + 1) for k in range(int(input()))))
