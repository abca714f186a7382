a = int(input())
b = int(input())
def g():
    s = ""
    for i in range(a):
        s += str(i)
        yield s
print(list(g()))
x, y = g(), g()
p = next(x); q = next(x); r = next(y); t = next(x)
print(p, q, r, t)
