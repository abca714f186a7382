low, high = int(input()), int(input())
for n in range(low, high):
    for d in range(2, n):
        if d * d > n:
            continue
        if n % d == 0:
            break
    else:
        print(n, end=" ")
        continue
    if n > 25 and d == 3:
        break
else:
    print("(all)", end="")
print("|", n, d)

tries = int(input())
while tries:
    tries -= 5
    if tries < 0:
        print("overshot", tries)
        break
else:
    print("exact")
for never in range(high, low):
    pass
else:
    print("an empty loop runs its else")
