"""The firmware on its chip. A test that takes `board` runs only in the simulator."""

import pytest

import thermometer


def test_calibration_shifts_every_reading():
    thermometer.calibrate(-7)
    assert thermometer.tenths_at(51) == 242


def test_room_temperature(board):
    board.voltage("AN0", 0.215)
    assert thermometer.measure() == pytest.approx(215, abs=5)


def test_the_lamp_lights_above_the_limit(board):
    board.voltage("AN0", 0.35)
    thermometer.measure()
    assert board.level("RB0") == 0
    board.voltage("AN0", 0.45)
    thermometer.measure()
    assert board.level("RB0") == 1


@pytest.mark.hardware
def test_a_conversion_ends():
    assert 0 <= thermometer.convert() <= 1023
