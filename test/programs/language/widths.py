class Pin:
    number = 5


width, value, word = int(input()), int(input()), input()
print(f"[{value:{width}}] [{value:0{width}d}] [{word:*^{width}}] [{word:{width}}] [{value & 255:>{width}x}]")
print("{0.number} {1[1]} {2:>{3}} {name!r}".format(Pin, (1, value), word, width, name=word))
print("%(a)s=%(b)4d" % {"a": word, "b": value}, "%*d" % (5, value))
