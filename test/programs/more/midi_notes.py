NAMES = "C C#D D#E F F#G G#A A#B "
TOP_OCTAVE = (8372, 8870, 9397, 9956, 10548, 11175, 11840, 12544, 13290, 14080, 14917, 15804)

status = 0
have_note = False
for _ in range(int(input())):
    byte = int(input())
    if byte & 0x80:
        status, have_note = byte, False
    elif not have_note:
        note, have_note = byte, True
    else:
        have_note = False
        on = status >> 4 == 0x9 and byte > 0
        octave, step = divmod(note, 12)
        print(f"ch{(status & 15) + 1} {NAMES[2 * step]}{NAMES[2 * step + 1]}{octave - 1}", end=" ")
        print(TOP_OCTAVE[step] >> 10 - octave, "Hz", "on" if on else "off")
print("waiting" if have_note else "idle", note)
