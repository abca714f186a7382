a = int(input())
b = int(input())
class D:
    def __init__(s): s.t = ""
    def add(s, c):
        old = s.t
        s.t += c
        return old
d, e = D(), D()
for c in input():
    print(d.add(c), e.add(c + c), d.t, e.t)
