line, pairs, before = b"", (), []
items = []
for i in range(int(input())):
    code = int(input()) & 127
    line += bytes([code])
    pairs += (code, i & 7)
    before, items = items, items + [code]
    print(line, pairs, before, items)
