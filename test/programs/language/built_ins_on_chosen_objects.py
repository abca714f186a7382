a = int(input())
b = int(input())
class A:
    def __init__(s, v): s.v = v
    def __len__(s): return 2
    def __getitem__(s, i): return (s.v, 9)[i]
    def __divmod__(s, o): return 1, o
    def __abs__(s): return 4
    def __int__(s): return s.v
    def __index__(s): return 1
    def __float__(s): return 1.5
    def __round__(s): return 6
    def __bytes__(s): return b"A"
    def __format__(s, f): return "F" + f
    def __repr__(s): return "A"
    def __hash__(s): return 1
    def __pow__(s, o): return 8
    def __neg__(s): return s
class B(A):
    def __reversed__(s): return iter((1, 2))
    def __contains__(s, v): return v == 77
    def __repr__(s): return "B"
x = B(a) if a else A(b)
y = A(a) if a else 5
print(divmod(x, 2), abs(y), int(y), float(y), round(y), pow(y, 2), -y)
print([4, 5][y], "ab" * y, hex(y), list(range(y)), "abc"[y:], chr(y) == "\x01")
