"""MicroPython's name for binascii."""

from binascii import *
