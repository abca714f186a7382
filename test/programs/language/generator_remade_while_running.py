def gen(n):
    yield gen(n + 1), n
    yield None, -n
g = gen(0)
for i in range(int(input())):
    g, v = next(g)
    print(v)
