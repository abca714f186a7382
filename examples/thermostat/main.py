"""Keeps a room at the temperature that two buttons set. `picpy run` draws the display."""

from thermostat import Thermostat

thermostat = Thermostat()
try:
    while True:
        thermostat.step()
finally:
    thermostat.heater.off()
