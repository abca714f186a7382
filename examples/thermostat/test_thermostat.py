import pytest

from control import HIGHEST, LOWEST, Control
from thermostat import Thermostat, saved_target


def test_the_heater_keeps_its_state_near_the_target():
    control = Control(20.0)
    for temperature, heating in [(19.75, False), (19.5, True), (20.25, True), (20.5, False), (19.75, False)]:
        assert control.update(temperature) == heating


@pytest.mark.parametrize("steps, target", [(1, 20.5), (-3, 18.5), (100, HIGHEST), (-100, LOWEST)])
def test_the_target_stays_within_its_limits(steps, target):
    control = Control(20.0)
    control.adjust(steps)
    assert control.target == target


@pytest.fixture
def thermostat():
    return Thermostat()


def test_it_heats_a_cold_room_until_it_is_warm(board, thermostat):
    board.set("probe", temperature=-2.5)
    thermostat.step()
    assert board.text("lcd") == "Now  -2.5°C heat\nSet  20.0°C"
    assert board.level("HEATER") == 1
    board.set("probe", temperature=21)
    thermostat.step()
    assert board.text("lcd") == "Now  21.0°C idle\nSet  20.0°C"
    assert board.level("HEATER") == 0


def test_a_bouncing_press_counts_once_and_is_saved(board, thermostat):
    board.set("up", pressed=True, after=0.1)
    board.set("up", pressed=False, after=0.4)
    thermostat.step()
    assert board.text("lcd").endswith("Set  20.5°C")
    assert saved_target() == 20.5


def test_a_shorted_probe_turns_the_heater_off(board, thermostat):
    thermostat.step()
    assert board.level("HEATER") == 1
    board.drive("PROBE", 0)
    thermostat.step()
    assert board.level("HEATER") == 0
    assert board.text("lcd").startswith("OFF: bad reading")
