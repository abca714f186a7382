n = 0
def bump(k):
    global n
    n = (n + k) & 255
m = (int(input()) & 1) + 1
bump(m)
while True:
    assert m > 0
    for i in range(20):
        bump(int(input()) & 3)
    if n > 200:
        break
print(n)
