# A function that ends by reading a table is the last code before it.
from picpy import i16, u24
g0: i16 = int(input())
g1 = int(input())
g2: u24 = int(input())
T3 = "zox"
def f14(p4, p5, p6):
    for k8 in (g1, (-119)):
        print(g0 and True, end=" ")
        return ord(T3[1])
    return 1
def f16():
    return ord(T3[(g2 & 1)])
b27: bool = (6 >= 1 < f16())
g1 ^= f14(1, 1, 1)
r28 = f14(1, 1, p6=1)
r29 = f16()
print(g0, g1, g2, r28, r29)
