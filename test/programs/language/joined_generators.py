a = int(input())
b = int(input())
def g():
    for i in range(a):
        print("step", i)
        yield str(i)
print("A", "-".join(g()), "B")
def h():
    yield "x"
    raise ValueError
try:
    print("C", "".join(h()))
except ValueError:
    print("caught")
