a = int(input())
b = int(input())
class P:
    def __init__(s, v, o):
        s.v = v + o
    def inc(s): s.v += 1
class Q:
    def __init__(s, v, o):
        s.v = v + o.v
p = q = Q(1, P(1, 2))
for i in range(a + 2):
    p, q = Q(i, q), p
    p.v += 1
    print(p.v, q.v)

x, y = [a], [b]
for i in range(a + 2):
    x, y = [y[0] + x[0]], (x if i % 3 else y[:])
    x[0] += 1
    print(x, y)
