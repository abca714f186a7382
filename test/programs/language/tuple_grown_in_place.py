t = ()
for i in range(int(input())):
    old = t
    t += (i,)
    print(old, t)
kept = t
t *= 2
print(kept, t)
