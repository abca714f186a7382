"""Counts how often the chip has started. The count outlasts power cuts, and flashing again.

picpy run examples/eeprom.py --eeprom cells.bin
"""

from picpy import eeprom

STARTS = 0  # two cells, the low byte first

eeprom.default(STARTS, [0, 0])


def load(at):
    return eeprom[at] | eeprom[at + 1] << 8


def save(at, number):
    eeprom[at] = number & 0xFF
    eeprom[at + 1] = number >> 8 & 0xFF


starts = load(STARTS) + 1
save(STARTS, starts)
print("start number", starts)
