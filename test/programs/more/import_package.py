import lib_sensors.light
import lib_sensors.light as photo
from lib_sensors import light
from lib_sensors.light import lux, readings

print(lib_sensors.light.lux(int(input())), photo.lux(int(input())), lux(int(input())))
print(lib_sensors.SCALE, readings[0], light.readings[1], photo.readings[2])
