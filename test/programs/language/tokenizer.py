def tokens(text):
    i = 0
    while i < len(text):
        c = text[i]
        if c.isspace():
            i += 1
        elif c.isdigit():
            j = i
            while j < len(text) and text[j].isdigit():
                j += 1
            yield "num", int(text[i:j])
            i = j
        elif c.isalpha():
            name = ""
            while i < len(text) and text[i].isalnum():
                name += text[i]
                i += 1
            yield "name", name
        elif c in "+-*/()":
            yield "op", c
            i += 1
        else:
            raise SyntaxError(f"bad {c!r} at {i}")


for _ in range(2):
    try:
        for kind, value in tokens(input()):
            print(kind, repr(value), end="; ")
    except SyntaxError as e:
        print(e, end="")
    print()
