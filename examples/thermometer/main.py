"""Shows the temperature of an LM35 on RA0, and turns a servo on RC0 as a pointer from 0 to 50 degrees."""

from machine import ADC, PWM, Pin
from time import sleep_ms

from display import Display

sensor = ADC(Pin("RA0"))
pointer = PWM(Pin("RC0"), freq=50)
display = Display("RD0", "RD1", "RD4", "RD5", "RD6", "RD7")
display.write("Temperature")

while True:
    tenths = sensor.read_uv() // 1000
    display.move_to(0, 1)
    display.write(f"{tenths // 10:3}.{tenths % 10} C")
    pointer.duty_ns(1_000_000 + 2000 * min(tenths, 500))
    sleep_ms(500)
