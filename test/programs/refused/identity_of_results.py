def mk(k):
    print(k)
    return ValueError("x")
a = mk(int(input()))
b = mk(1)
print(a is b)  # refused: not kept track of
