class Lcd:
    def __init__(self): self.ready=False
    def cmd(self,n):
        buf=bytearray([n>>4,n&15])
        if not self.ready:
            self.ready=True
            self.cmd(0x28)
        for b in buf: print(b)
Lcd().cmd(int(input()))
