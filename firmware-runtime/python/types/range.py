"""The methods of ranges."""

from types.tuple import count, index
