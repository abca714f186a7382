SENTENCE = b"$GPGGA,123519,4807,N,01131,E,1,08*4F"


def checksum(text):
    total = 0
    for c in text:
        if c == ord("*"):
            return total
        if c != ord("$"):
            total ^= c
    raise ValueError("no checksum")


def field(text, wanted):
    index = value = 0
    for c in text:
        if c in b",*":
            if index == wanted:
                break
            index += 1
        elif index == wanted and 48 <= c <= 57:
            value = value * 10 + c - 48
    return value


print(f"{checksum(SENTENCE):02X} {checksum(b'$PMTK0*'):02X}")
for _ in range(int(input())):
    print(field(SENTENCE, int(input())))
