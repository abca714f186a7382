from picpy import i16, u8, u16

PHASES = (0b1000, 0b1100, 0b0100, 0b0110, 0b0010, 0b0011, 0b0001, 0b1001)
position: i16 = 0
TRISD = 0xF0


def move(steps: i16, first_delay: u16 = 5000) -> None:
    global position
    direction = 1 if steps > 0 else -1
    total: u8 = abs(steps)
    delay: u16 = first_delay
    for n in range(1, total + 1):
        position += direction
        PORTD = PHASES[position & 7]
        print(f"{PORTD & 15:04b}/{delay}", end=" ")
        if n <= total // 2:
            delay -= 2 * delay // (4 * n + 1)
        elif n < total:
            delay += 2 * delay // (4 * (total - n) - 1)
    print("at", position)


for _ in range(3):
    move(int(input()))
