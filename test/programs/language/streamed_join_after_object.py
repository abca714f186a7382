class Port:
    def __init__(self): self.n=int(input())
    def __str__(self): return f"<{self.n} waiting>"
    def drain(self):
        while self.n:
            self.n-=1
            yield "x"
p=Port()
print(p, "".join(p.drain()))
