from lib_sensors import SCALE

readings = [0, 0, 0]


def lux(counts):
    readings[counts % 3] += 1
    return counts * counts // SCALE
