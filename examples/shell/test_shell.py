import pytest
from picpy import eeprom

from shell import UsageError, do_lamp, execute, led, number


@pytest.mark.parametrize("word", ["42", "0x2a", "0b101010"])
def test_numbers_in_any_base(word):
    assert number(word, 255) == 42


@pytest.mark.parametrize("word", ["256", "-1", "ten", "99999999999"])
def test_bad_numbers(word):
    with pytest.raises(UsageError):
        number(word, 255)


def test_commands_reach_the_hardware():
    for line in ("poke 0x10 200", "led off", "  LED   toggle "):
        execute(line)
    assert eeprom[16] == 200
    assert led.value() == 1


ANSWERS = (
    ("", ""),
    ("dance", "dance: no such command; try help\n"),
    ("poke 1", "usage: poke CELL BYTE\n"),
    ("lamp 101", "lamp: out of range\n"),
    ("volts", "1.249 V\n"),
)


def test_answers(board):
    for line, answer in ANSWERS:
        execute(line)
        assert board.output() == answer


def test_the_lamp_is_pulsed(board):
    do_lamp(["50"])
    board.watch("LAMP")
    board.wait(0.01)
    assert 19 <= board.edges("LAMP", 1) <= 21
