class T:
    pass
l = []
for i in range(int(input())):
    l.append(T())
print(l[0] is l[1], l.index(l[2]), l.count(l[0]))
