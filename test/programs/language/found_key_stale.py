class C:
    def __init__(self):
        self.d = {1: 10, 2: 20}
    def hit(self, k):
        if k in self.d:
            self.d = {}
            self.d[k] = 1
c = C()
c.hit(int(input()))
print(c.d)
