"""Blinks 877 in Morse code on {{pin}}, and prints it."""

from picpy import *

from morse import is_dash

BEAT_US = 100_000


def blink(beats: int) -> None:
    {{port}}[{{bit}}] = 1
    delay_us(beats * BEAT_US)
    {{port}}[{{bit}}] = 0
    delay_us(BEAT_US)


{{digital}}{{port}}[{{bit}}] = 0
{{tris}}[{{bit}}] = 0  # an output

for digit in (8, 7, 7):
    print(digit, end=" ")
    for position in range(5):
        dash = is_dash(digit, position)
        print("-" if dash else ".", end="")
        blink(3 if dash else 1)
    print()
    delay_us(2 * BEAT_US)
