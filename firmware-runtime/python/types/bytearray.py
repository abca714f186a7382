"""The methods of bytearrays."""

from types.bytes import count, decode, index
from types.list import append, clear, copy, extend, insert, pop, reverse
