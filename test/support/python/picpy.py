"""A stand-in for the picpy module under CPython: the declared types, and registers that are plain bytes."""


class IntegerType:
    def __init__(self, bits, signed):
        self.mask = (1 << bits) - 1
        self.lowest = -(1 << bits - 1) if signed else 0

    def __call__(self, value):
        return (value - self.lowest & self.mask) + self.lowest


TYPES = {f"{sign}{bits}": IntegerType(bits, sign == "i") for sign in "ui" for bits in (8, 16, 24, 32, 64)}

# Only registers that read back what was written, once their port is an output.
REGISTERS = "PORTB PORTD TRISB TRISD OPTION_REG PR2 CCPR1L CCPR2L TMR1L TMR1H EEADR EEDATA SSPADD".split()
BITS = {"PS0": 0, "PS1": 1, "PS2": 2, "PSA": 3, "T0SE": 4, "T0CS": 5, "INTEDG": 6}
PREDEFINED = {**dict.fromkeys(REGISTERS, 0xFF), **BITS}


def halt():
    raise SystemExit


globals().update(TYPES, **PREDEFINED)
