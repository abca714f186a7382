"""Sends back what it receives, in capitals, at 115200 baud. For a 20 MHz clock.

A handler takes each byte as it comes, so none is lost while the main program is busy.

echo hello | picpy run examples/echo.py --timeout 0.1
"""

from picpy import *

CLOCK = 20_000_000
BAUD = 115_200
SIZE = 32

ring = bytearray(SIZE)
head = 0  # written only by the handler
tail = 0  # written only by the main program


@interrupt
def receive():
    global head
    ring[head] = RCREG
    following = (head + 1) % SIZE
    if following != tail:
        head = following


def read():
    global tail
    while tail == head:
        pass
    byte = ring[tail]
    tail = (tail + 1) % SIZE
    return byte


def write(byte):
    while not PIR1[TXIF]:
        pass
    TXREG = byte


SPBRG = (CLOCK + 8 * BAUD) // (16 * BAUD) - 1
TXSTA = 1 << TXEN | 1 << BRGH
RCSTA = 1 << SPEN | 1 << CREN
PIE1[RCIE] = 1
INTCON = 1 << GIE | 1 << PEIE

while True:
    byte = read()
    if ord("a") <= byte <= ord("z"):
        byte -= ord("a") - ord("A")
    write(byte)
