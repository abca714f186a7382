a = int(input())
b = int(input())
class P:
    def __init__(s, v):
        s.xs = [v, v]
        s.me = s
prev = P(0)
for i in range(a):
    cur = P(i + b)
    print(prev.xs, prev.me.xs, cur.xs, prev.me is prev)
    prev = cur

def g(xs):
    yield xs[0]
    yield xs[1]
old = g([7, 8])
for i in range(a):
    new = g([i, i + 1])
    print(next(new), next(old))
    old = new
