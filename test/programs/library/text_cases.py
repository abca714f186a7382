print("Straße".upper(), "ÉAΣ".lower(), "élan vital".title(), "é".center(4, "ü"), "a\u00a0b".split())
for _ in range(3):
    line = input()
    print(line.upper(), line.title(), line.replace(" ", "--"), line.center(8, "*"), line.zfill(6))
    print(line[1:].isdigit(), line.istitle(), line.islower())
