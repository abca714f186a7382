"""The MSSP module, which is the hardware for either I2C or SPI."""

from _intrinsics import note, noted, refuse


def claim(bus: str, other: str) -> None:
    note("MSSP for " + bus)
    if noted("MSSP for " + other):
        refuse("I2C and SPI share the chip's one MSSP module", "use SoftI2C or SoftSPI, on other pins, for one of them")
