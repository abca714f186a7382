def fact(n):
    return 1 if n <= 1 else n * fact(n - 1)


def show(items, depth=0):
    for it in items:
        if isinstance(it, list):
            show(it, depth + 1)
        else:
            print("  " * depth, it)


show([int(input()), [2, [int(input())]], 4])
print(fact(6))
