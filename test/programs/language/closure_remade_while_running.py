def state(n):
    def step():
        nxt = state(n + 1)
        print(n)
        return nxt
    return step
h = state(0)
for i in range(int(input())):
    h = h()
