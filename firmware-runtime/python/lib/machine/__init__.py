"""MicroPython's hardware classes and functions, for the PIC16F87x."""

from .core import HARD_RESET, PWRON_RESET, WDT_RESET
from .core import disable_irq, enable_irq, freq, idle, lightsleep, reset, reset_cause, soft_reset
from .adc import ADC
from .i2c import I2C, SoftI2C
from .pin import Pin, Signal
from .pulses import dht_readinto, time_pulse_us
from .pwm import PWM
from .spi import SPI, SoftSPI
from .timer import Timer
from .uart import UART
from .wdt import WDT
