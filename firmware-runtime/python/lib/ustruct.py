"""MicroPython's name for struct."""

from struct import *
