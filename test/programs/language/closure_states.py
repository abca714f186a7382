def make(n):
    def step(k):
        nonlocal n
        if k % 2:
            return make(n + 10)
        n += 1
        print(n)
        return step
    return step
h = make(0)
for i in range(int(input()) + 2):
    h = h(i)
