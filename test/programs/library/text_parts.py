for _ in range(4):
    line = input()
    print(line.split(), line.rsplit(",", 1), line.partition(","))
    print(repr(line.strip()), line.lstrip("xa"), line.removeprefix("xx"))
    print(line.find("b"), line.count(","), line.startswith(("a", "xx")), line.endswith("ab"))
