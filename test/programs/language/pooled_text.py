class A:
    def __init__(s, name): s.name = name; s.n = 0
l = []
for i in range(int(input())):
    l.append(A(input()))
for a in l:
    a.n += 1
for a in l:
    print(a.name, a.n)
