a = int(input())
b = int(input())
def f(n):
    if n == 2:
        k = 1
    if n == 0:
        try:
            print(k)
        except NameError:
            print("unbound")
        return 0
    return f(n - 1)
f(a)
