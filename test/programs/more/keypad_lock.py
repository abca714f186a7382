KEYS = ("123A", "456B", "789C", "*0#D")
CODE = "1950"
matched = 0
typed = 0

for _ in range(int(input())):
    row = int(input())
    key = KEYS[row][int(input())]
    print(key, end="")
    if key == "#":
        print(" open" if matched == typed == len(CODE) else " denied")
        matched = typed = 0
    elif key == "*":
        matched = typed = 0
    elif key not in "ABCD":
        if typed < len(CODE) and key == CODE[typed]:
            matched += 1
        typed += 1
print()
