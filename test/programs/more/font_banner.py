# Columns of a 5x7 font, least significant bit at the top.
FONT = (
    b"\x7f\x09\x09\x09\x06"  # P
    b"\x00\x41\x7f\x41\x00"  # I
    b"\x3e\x41\x41\x41\x22"  # C
)
WIDTH, HEIGHT = 5, 7

glyphs = bytearray(3)
n = int(input())
for i in range(n):
    glyphs[i] = int(input())
for row in range(HEIGHT):
    for g in glyphs:
        for column in range(g * WIDTH, (g + 1) * WIDTH):
            print(".#"[FONT[column] >> row & 1], end="")
        print(end="|")
    print()
