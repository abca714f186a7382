"""Saves and restores the EEPROM around a test run, under a bootloader that cannot read it."""

from picpy import eeprom, export, u8


@export
def get(cell: u8) -> u8:
    return eeprom[cell]


@export
def put(cell: u8, byte: u8) -> None:
    eeprom[cell] = byte
