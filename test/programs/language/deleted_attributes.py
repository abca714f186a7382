a = int(input())
b = int(input())
class A:
    k = 1
    def f(s): return s.k
class B(A): pass
o = B()
def show(): print(o.f(), B.k)
show()
if a: B.k = 5
show()
if b == 0: o.k = 7
show()
del o.k
show()
A.f = lambda s: 0
show()
