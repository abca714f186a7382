def changed(old, new):
    if old != new:
        print(old, "->", new)
    return new
l = [int(input()), 0]
shown = ""
for i in range(l[0]):
    l[1] += 1
    shown = changed(shown, f"{l}")
