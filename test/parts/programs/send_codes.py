"""Reads a count, and then that many instructions for the display, or characters with 256 added."""

import lcd

lcd.start()
for _ in range(int(input())):
    code = int(input())
    lcd.send(code >> 8, code & 255)
