a = int(input())
b = int(input())
def count(n):
    yield n + b
it = count(1)
xs, ys = [1], [2]
for i in range(a):
    it = count(i)
    (xs if i % 2 else ys).append(i)
print(next(it, -1), xs, ys)
print(min((b for i in (1, 4) if i % 3 == 0), default=1))
