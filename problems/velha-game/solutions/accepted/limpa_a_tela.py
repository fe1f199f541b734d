# Limpa a tela, usa cores, mostra um tabuleiro por rodada e anuncia com as próprias palavras.
import random

LINHAS = ["123", "456", "789", "147", "258", "369", "159", "357"]
CORES = {"X": "\033[31mX\033[0m", "O": "\033[32mO\033[0m"}
casas = {casa: casa for casa in "123456789"}


def mostrar():
    print("\033[2J\033[H=== Jogo da Velha ===")
    print("Faça três em linha e você ganha; se ninguém fizer, dá empate.\n")
    for linha in LINHAS[:3]:
        print("+-------+-------+-------+\n|       |       |       |")
        print("|   {}   |   {}   |   {}   |".format(*(CORES.get(casas[c], c) for c in linha)))
        print("|       |       |       |")
    print("+-------+-------+-------+")


def livres():
    return [casa for casa in casas if casas[casa] == casa]


def resultado():
    for marca, frase in ("O", "Parabéns, o jogador O venceu!"), ("X", "O computador venceu."):
        if any(all(casas[casa] == marca for casa in linha) for linha in LINHAS):
            return frase
    return None if livres() else "Deu velha: ninguém ganhou."


mostrar()
casas["5"] = "X"
while not resultado():
    mostrar()
    jogada = input("Sua vez> ").strip()
    if jogada not in livres():
        print("Jogada inválida.")
        continue
    casas[jogada] = "O"
    if not resultado():
        casas[random.choice(livres())] = "X"
mostrar()
print(resultado())
print("Obrigado por jogar o jogo da velha!")
