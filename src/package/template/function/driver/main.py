from funcoes import maior

a, b = map(int, input().split())
print(maior(a, b))
