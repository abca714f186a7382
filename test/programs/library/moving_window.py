from array import array
from collections import deque

window = deque(maxlen=3)
totals = array("B")
for sample in range(int(input()) & 15):
    window.append(sample * 20)
    try:
        totals.append(sum(window))
    except OverflowError:
        print("too large", window[0], window[-1])
window.appendleft(window.pop())
print(window, window.popleft(), len(window), totals)
