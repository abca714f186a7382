v=int(input())
try:
    print(isinstance(v, int | float))  # refused: union of types
except Exception:
    print("error")
