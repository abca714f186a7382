class P:
    def __init__(self, x, v):
        self.x, self.v = x, v

    def step(self):
        self.x += self.v
        if not 0 <= self.x < 10:
            self.v = -self.v
            self.x += 2 * self.v


n = int(input())
ps = [P(i * 2, i % 3 + 1) for i in range(8)]
for _ in range(n):
    for p in ps:
        p.step()
    print("".join("*" if any(p.x == i for p in ps) else "." for i in range(10)))
ps.sort(key=lambda p: (-p.v, p.x))
print([(p.x, p.v) for p in ps])
