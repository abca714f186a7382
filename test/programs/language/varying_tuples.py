n, k = int(input()), int(input())
t = tuple(i * k for i in range(n))
print(t, t[k:], tuple(x + 1 for x in t), tuple(range(k)), t == (0, 1, 2), (5, "a", 7)[k:], tuple([]) + t[:0])
