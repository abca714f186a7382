class A: pass
class B: pass
c = A if int(input()) else B
print(isinstance(A(), (c, int)), isinstance(A(), c))
