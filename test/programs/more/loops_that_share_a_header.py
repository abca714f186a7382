n = 0
def bump(k):
    global n
    n = (n + k) & 255
m = int(input()) & 1
bump(m)
while True:
    tries = 0
    while True:
        bump(int(input()) & 3)
        tries += 1
        if tries >= m:
            break
    if n > 9:
        break
print(n)
