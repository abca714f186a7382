"""Gives the built-in its place."""

from types.set import frozenset
