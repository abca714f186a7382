class A(Exception): pass
class B(A):
    def __str__(self):
        return "B!" + super().__str__()

def f(n):
    try:
        try:
            if n == 0: raise A("a", n)
            if n == 1: raise B("b")
            if n == 2: return [1, 2][n]
            assert n != 3, f"n is {n}"
        except B as e:
            raise RuntimeError("wrapped") from e
        except LookupError:
            return "lookup"
        finally:
            print("inner", end=" ")
    except A as e:
        return e.args
    return None

errors = []
for _ in range(5):
    try:
        print(f(int(input())))
    except (RuntimeError, AssertionError) as e:
        errors.append(str(e))
        print(repr(e))
print(errors)
