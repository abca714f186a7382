"""An LM35 on AN0, and an alarm lamp on RB0. The host takes readings, and sets the limit and the calibration."""

from picpy import ADCON0, ADCON1, ADRESH, ADRESL, GO, PORTB, TRISB, delay_us, eeprom, export, i8, i16, u16

from scale import median, to_tenths

OFFSET_CELL = 0

limit: i16 = 400
samples: list[u16] = [0, 0, 0]


def convert() -> u16:
    delay_us(40)
    ADCON0[GO] = 1
    while ADCON0[GO]:
        pass
    return ADRESH << 8 | ADRESL


def offset() -> int:
    # It is kept one lower, so that an erased cell means no correction.
    return i8(eeprom[OFFSET_CELL] + 1)


@export
def calibrate(tenths: i8) -> None:
    eeprom[OFFSET_CELL] = tenths - 1 & 0xFF


@export
def tenths_at(reading: u16) -> i16:
    """What a reading of the converter would mean."""
    return to_tenths(reading, offset())


@export
def measure() -> i16:
    for index in range(len(samples)):
        samples[index] = convert()
    tenths = tenths_at(median(samples[0], samples[1], samples[2]))
    PORTB[0] = tenths > limit
    return tenths


PORTB[0] = 0
TRISB[0] = 0
ADCON1 = 0b1000_1110  # only AN0 is analog, and the result is right-justified
ADCON0 = 0b1000_0001  # AN0, with a clock of Fosc / 32
