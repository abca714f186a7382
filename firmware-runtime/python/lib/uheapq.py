"""MicroPython's name for heapq."""

from heapq import *
