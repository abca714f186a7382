class M:
    def __init__(s, v): s.v = v
    def __enter__(s): return M(s.v + 1)
    def __exit__(s, *a): print("exit", s.v); s.v = 0
c = M(0)
for i in range(int(input())):
    with c as c:
        print(c.v)
