import math

for _ in range(int(input())):
    line = input()
    try:
        x = float(line)
        print(x, x.is_integer(), int(x), end=" ")
        print(f"{1 / x:.3f}", end=" ")
        print(f"{math.sqrt(x):.3f}", end=" ")
        print(f"{math.exp(x):.4g}")
    except (ValueError, ArithmeticError) as error:
        print(type(error).__name__, error)
