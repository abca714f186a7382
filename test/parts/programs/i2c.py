"""The serial port as I2C master."""


def setup(divider):
    SSPADD = divider
    SSPCON = 0x28


def finish():
    while not PIR1[SSPIF]:
        pass
    PIR1[SSPIF] = 0


def start():
    SSPCON2[SEN] = 1
    finish()


def restart():
    SSPCON2[RSEN] = 1
    finish()


def stop():
    SSPCON2[PEN] = 1
    finish()


def send(byte):
    SSPBUF = byte
    finish()
    return not SSPCON2[ACKSTAT]


def receive(is_last):
    SSPCON2[RCEN] = 1
    finish()
    byte = SSPBUF
    SSPCON2[ACKDT] = is_last
    SSPCON2[ACKEN] = 1
    finish()
    return byte
