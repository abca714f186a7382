l = [int(input()), 2]
def show(e):
    print(e)
try:
    raise ValueError(f"bad {l}")
except ValueError as e:
    show(e)
    l[1] += 1
    show(e)
