"""The older name of `time`."""

from time import *
