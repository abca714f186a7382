"""The thermostat's parts, wired together."""

import time

from machine import I2C, Pin
from picpy import eeprom

from control import HIGHEST, LOWEST, STEP, Control
from lcd import Lcd
from probe import CONVERSION_MS, Probe, ProbeError

TARGET_CELL = 0
USUAL_TARGET = 20.0
POLL_MS = 25


class Button:
    """A button to ground. Looking only every POLL_MS hides its bounce."""

    def __init__(self, name: str) -> None:
        self.pin = Pin(name, Pin.IN, Pin.PULL_UP)
        self.was_down = False

    def pressed(self) -> bool:
        is_down = not self.pin.value()
        is_new = is_down and not self.was_down
        self.was_down = is_down
        return is_new


def saved_target() -> float:
    target = eeprom[TARGET_CELL] * STEP
    return target if LOWEST <= target <= HIGHEST else USUAL_TARGET


class Thermostat:
    def __init__(self) -> None:
        self.heater = Pin("HEATER", Pin.OUT, value=0)
        self.up = Button("UP")
        self.down = Button("DOWN")
        self.probe = Probe(Pin("PROBE"))
        self.lcd = Lcd(I2C(0, freq=100_000))
        self.control = Control(saved_target())
        self.show_target()

    def show_target(self) -> None:
        self.lcd.show(1, f"Set {self.control.target:5.1f}°C")

    def serve_buttons(self, ms: int) -> None:
        for _ in range(ms // POLL_MS):
            time.sleep_ms(POLL_MS)
            steps = self.up.pressed() - self.down.pressed()
            if steps:
                self.control.adjust(steps)
                eeprom[TARGET_CELL] = round(self.control.target / STEP)
                self.show_target()

    def step(self) -> None:
        """Measures once, and acts on it. Without a good reading the heater is off."""
        try:
            self.probe.start()
            self.serve_buttons(CONVERSION_MS)
            temperature = self.probe.read()
        except ProbeError as error:
            self.heater.off()
            self.lcd.show(0, f"OFF: {error}")
            self.serve_buttons(CONVERSION_MS)
        else:
            heating = self.control.update(temperature)
            self.heater.value(heating)
            self.lcd.show(0, f"Now {temperature:5.1f}°C {'heat' if heating else 'idle'}")
