def f(n):
    try:
        raise KeyError(n)
    except KeyError:
        try:
            try: raise ValueError(n)
            except ValueError: return 1
        finally:
            raise
try: f(int(input()))
except KeyError: print("key")
except ValueError: print("value")
