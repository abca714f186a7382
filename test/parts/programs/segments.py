"""A TM1637 with CLK on RB0 and DIO on RB1, both open drain."""

from picpy import delay_us

CLK = 0
DIO = 1


def put(pin, level):
    PORTB = 0
    TRISB[pin] = level
    delay_us(2)


def send(data):
    answers = 0
    put(DIO, 0)
    for byte in data:
        for bit in range(9):
            put(CLK, 0)
            put(DIO, (byte | 256) >> bit & 1)
            put(CLK, 1)
        answers += not PORTB[DIO]
    put(CLK, 0)
    put(DIO, 0)
    put(CLK, 1)
    put(DIO, 1)
    return answers
