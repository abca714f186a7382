"""The older name of `errno`."""

from errno import *
