"""A command shell for the serial port. To add a command, write its function and list it in COMMANDS."""

import time

from machine import ADC, PWM, Pin
from picpy import eeprom

led = Pin("LED", Pin.OUT, value=0)
lamp = PWM(Pin("LAMP"), freq=2000, duty_u16=0)
pot = ADC(Pin("POT"))


class UsageError(Exception):
    pass


def number(word: str, most: int) -> int:
    """Takes 42, 0x2a and 0b101010."""
    try:
        value = int(word, 0)
    except (ValueError, OverflowError):
        raise UsageError("bad number")
    if not 0 <= value <= most:
        raise UsageError("out of range")
    return value


def do_help(args: list[str]) -> None:
    for name, (_, _, usage) in COMMANDS.items():
        print(f"{name:<7}{usage}")


def do_led(args: list[str]) -> None:
    if args[0] == "toggle":
        led.toggle()
    elif args[0] in ("on", "off"):
        led.value(args[0] == "on")
    else:
        raise UsageError("on, off or toggle")
    print("on" if led.value() else "off")


def do_lamp(args: list[str]) -> None:
    lamp.duty_u16(number(args[0], 100) * 65535 // 100)


def do_volts(args: list[str]) -> None:
    millivolts = pot.read_uv() // 1000
    print(f"{millivolts // 1000}.{millivolts % 1000:03} V")


def do_peek(args: list[str]) -> None:
    print(f"0x{eeprom[number(args[0], 255)]:02x}")


def do_poke(args: list[str]) -> None:
    eeprom[number(args[0], 255)] = number(args[1], 255)


def do_uptime(args: list[str]) -> None:
    minutes, seconds = divmod(time.time(), 60)
    print(f"{minutes}:{seconds:02}")


# The function, how many arguments it takes, and its help.
COMMANDS = {
    "help": (do_help, 0, "list the commands"),
    "led": (do_led, 1, "on|off|toggle"),
    "lamp": (do_lamp, 1, "PERCENT"),
    "volts": (do_volts, 0, "measure the potentiometer"),
    "peek": (do_peek, 1, "CELL of the EEPROM"),
    "poke": (do_poke, 2, "CELL BYTE"),
    "uptime": (do_uptime, 0, "minutes and seconds since reset"),
}


def execute(line: str) -> None:
    words = line.lower().split()
    if not words:
        return
    name, args = words[0], words[1:]
    if name not in COMMANDS:
        print(f"{name}: no such command; try help")
        return
    function, count, usage = COMMANDS[name]
    if len(args) != count:
        print(f"usage: {name} {usage}")
        return
    try:
        function(args)
    except UsageError as error:
        print(f"{name}: {error}")
