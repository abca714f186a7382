from machine import Pin

from esp32_gpio_lcd import GpioLcd

lcd = GpioLcd(Pin("RD0"), Pin("RD1"), d4_pin=Pin("RD4"), d5_pin=Pin("RD5"), d6_pin=Pin("RD6"), d7_pin=Pin("RD7"))
lcd.putstr("Hello")
