VALUES = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1]
SYMBOLS = ["M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"]


def roman(n):
    assert 0 < n < 4000, f"cannot write {n}"
    letters = 0
    for value, symbol in zip(VALUES, SYMBOLS):
        while n >= value:
            print(symbol, end="")
            letters += len(symbol)
            n -= value
    return letters


for _ in range(int(input())):
    print(" has", roman(int(input())), "letters")
