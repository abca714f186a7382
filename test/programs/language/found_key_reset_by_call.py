class C:
    def __init__(self): self.d = {3: 1, 4: 2}
    def reset(self): self.d = {}
    def hit(self, k):
        if k in self.d:
            self.reset()
            self.d[k] = 1
c = C()
c.hit(int(input()))
print(c.d)
