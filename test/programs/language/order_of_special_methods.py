a = int(input())
b = int(input())
class P:
    def __str__(s):
        print("in")
        return "P"
print(a, P())

class A:
    def __add__(s, o): return 1
class B(A):
    def __radd__(s, o): return 2
print(A() + B())
