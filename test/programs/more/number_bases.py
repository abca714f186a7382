SYMBOLS = "0123456789abcdefghijklmnopqrstuvwxyz"
stack = bytearray(32)


def show(n, base=10):
    if n < 0 < base:
        print("-", end="")
        n = -n
    depth = 0
    while n or not depth:
        n, digit = divmod(n, base)
        if digit < 0:
            n, digit = n + 1, digit - base
        stack[depth] = digit
        depth += 1
    while depth:
        depth -= 1
        print(SYMBOLS[stack[depth]], end="")
    print()


for _ in range(int(input())):
    show(int(input()), int(input()))
