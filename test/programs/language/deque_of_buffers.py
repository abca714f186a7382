from collections import deque
d = deque((), 2)
for i in range(int(input())):
    d.append(bytearray([65 + i, 97]))
print(d)
