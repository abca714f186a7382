a = int(input())
b = int(input())
x = a
class K:
    x = x + 1
    ys = [x for _ in range(2)]
    def f(s): return x
print(K.x, K.ys, K().f(), [x := i for i in range(a)], x)
def g():
    y = 1
    def h(): return y
    for y in range(a): pass
    z = (y for _ in range(2))
    y = 9
    return h(), list(z)
print(g())
fs = []
for j in range(2):
    fs.append([lambda: i for i in range(j + b + 1)][0])
print(fs[0](), fs[1]())
