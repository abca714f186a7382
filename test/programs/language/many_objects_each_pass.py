class A:
    def __init__(s, v): s.v = v
for i in range(int(input())):
    o = [A(1), A(2), A(3), A(4), A(5)]
    o[i % 5].v += i
    print(o[i % 5].v)
