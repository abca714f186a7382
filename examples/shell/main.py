"""Takes commands from the serial port. Type help."""

from shell import execute

while True:
    try:
        execute(input("> "))
    except MemoryError:
        print("the line is too long")
    except UnicodeError:
        print("only ASCII is understood")
    except EOFError:
        break
