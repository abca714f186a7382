"""Logs the temperature each second, and carries on after a power cut. The button prints the log as CSV."""

import time

from machine import ADC, I2C, Pin

from log import Log

PERIOD_MS = 1000
SAMPLES = 8

led = Pin("LED", Pin.OUT)
button = Pin("BUTTON", Pin.IN)
sensor = ADC(Pin("SENSOR"))
log = Log(I2C(0, freq=400_000), slots=512)


def measure() -> int:
    """Tenths of a degree, since an LM35 gives 10 mV for each degree."""
    microvolts = sum(sensor.read_uv() for _ in range(SAMPLES)) // SAMPLES
    return (microvolts + 500) // 1000


due = time.ticks_ms()
while True:
    if time.ticks_diff(time.ticks_ms(), due) >= 0:
        due = time.ticks_add(due, PERIOD_MS)
        log.append(measure())
        led.toggle()
    if not button.value():
        log.print_csv()
        while not button.value():
            time.sleep_ms(20)
