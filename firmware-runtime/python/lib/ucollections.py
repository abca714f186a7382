"""MicroPython's name for collections."""

from collections import *
