a = int(input())
b = int(input())
class P:
    def __init__(s, v): s.v = v
    def __repr__(s): return f"P{s.v}"
    def bump(s):
        s.v += 1
        return s.v
p = P(a)
xs = [p, P(b)]
xs.append(P(a))
if a: xs.append(p)
t = f"{xs}"
p.bump()
print(t)
print(f"{xs} {p.bump()}")

xs = [1, 2]
for i, (x, y) in enumerate(zip(xs, reversed(xs))):
    if a and i == 0: xs.append(9)
    print(x, y)
