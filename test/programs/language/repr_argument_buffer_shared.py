def cut(s):
    return s[1:]
class A:
    def __init__(s, v): s.v = v
    def __repr__(s): return cut(f"x{s.v}")
n = int(input())
print([A(n), A(n + 1)])
