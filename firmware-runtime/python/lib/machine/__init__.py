"""MicroPython's hardware classes and functions, for the PIC16F87x."""

from .pin import Pin, Signal
