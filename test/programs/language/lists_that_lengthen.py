a = int(input())
b = int(input())
xs = [a]
for i in range(a):
    xs = xs + [i]
print(xs)
def collect(n, items):
    if any(item > 9 for item in items) or n == 0:
        return items
    return collect(n - 1, [n] + items)
print(collect(a, []))
