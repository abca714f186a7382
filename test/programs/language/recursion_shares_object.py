class P:
    def __init__(s, v): s.v = v
def f(scale, n):
    p = P(n)
    p.v += 1
    if scale > 1.0:
        f(scale / 2, n + 5)
    print(p.v)
f(4.0, int(input()))
