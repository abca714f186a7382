"""MicroPython's name for array."""

from array import *
