TEXT = "The Quick Brown Fox, 1987!"


def rotate(ch, key):
    if "A" <= ch <= "Z":
        base = ord("A")
    elif ch >= "a" and ch <= "z":
        base = ord("a")
    else:
        return ch
    return chr((ord(ch) - base + key) % 26 + base)


for _ in range(3):
    key = int(input())
    for letter in TEXT:
        print(rotate(letter, key), end="")
    print()

vowels = 0
for letter in TEXT:
    if letter in "aeiouAEIOU":
        vowels += 1
print(vowels, "vowels in", len(TEXT), "characters")
