from collections import deque, defaultdict
from array import array
a=int(input())
def f(p):
    match p:
        case [x,y]: return x+y
        case {"k": v}: return v
        case _: return -1
print(f(deque([a,1],4)), f(array("B",[a,2])), f(memoryview(bytes([a,3]))))
