l = [int(input()), 2, 3]
g = iter(l)
for i in range(l[0]):
    old, g = g, reversed(l)
    print(next(old), next(g))
