import numpy  # refused: numpy
