"""Q8.8 arithmetic."""
SHIFT = 8
ONE = 1 << SHIFT
HALF = ONE // 2


def mul(a, b):
    return (a * b + HALF) >> SHIFT


def div(a, b):
    return (a << SHIFT) // b


def show(q, end=" "):
    if q < 0:
        print("-", end="")
        q = -q
    print(f"{q >> SHIFT}.{(q & ONE - 1) * 1000 // ONE:03}", end=end)


for _ in range(int(input())):
    a, b = int(input()), int(input())
    show(a)
    show(b, ": ")
    show(mul(a, b))
    show(div(a, b))
    show(a + b, end="\n")
