from machine import I2C

from machine_i2c_lcd import I2cLcd

I2cLcd(I2C(0), 0x27, 2, 16).putstr("Hello")
