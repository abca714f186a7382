from machine import Pin


class ShiftRegister:
    def __init__(self, data, clock, latch):
        self.data = Pin(data, Pin.OUT)
        self.clock = Pin(clock, Pin.OUT)
        self.latch = Pin(latch, Pin.OUT)

    def write(self, byte):
        for _ in range(8):
            self.data(byte & 0x80)
            self.pulse(self.clock)
            byte = byte << 1 & 0xFF
        self.pulse(self.latch)

    def pulse(self, pin):
        pin.on()
        pin.off()


register = ShiftRegister("RB0", "RB1", "RB2")
register.write(TMR0)
register.write(0xA5)
