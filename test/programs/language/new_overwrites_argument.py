class P:
    def __new__(cls, old, v):
        return object.__new__(cls)
    def __init__(s, old, v):
        s.v = v
        if old:
            print(old.v)
p = None
for i in range(int(input())):
    p = P(p, i)
