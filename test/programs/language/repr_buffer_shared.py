class Bar:
    def __init__(self, n, c):
        self.n = n
        self.c = c
    def __repr__(self):
        s = ""
        for i in range(self.n):
            s += self.c
        return s
n = int(input())
a, b = Bar(n, "a"), Bar(n + 1, "b")
print([a, b])
print((a, b))
print("{} {}".format(a, b))
print("%s %s" % (a, b))
print(a, b, f"{a} {b}")
