SEGMENTS = bytes([0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F])
MINUS, BLANK = 0x40, 0x00
display = bytearray(4)


def load(n):
    negative, n = n < 0, abs(n)
    for place in range(-1, -5, -1):
        if n or place == -1:
            display[place] = SEGMENTS[n % 10]
        elif negative:
            display[place], negative = MINUS, False
        else:
            display[place] = BLANK
        n //= 10


def draw(left, middle, right):
    for s in display:
        print("|" if s & left else " ", "_" if s & middle else " ", "|" if s & right else " ", sep="", end="")
    print("$")


for _ in range(int(input())):
    load(int(input()))
    draw(0, 0x01, 0)
    draw(0x20, 0x40, 0x02)
    draw(0x10, 0x08, 0x04)
