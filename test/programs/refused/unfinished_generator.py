def samples():
    try:
        yield 1  # refused: may be left unfinished
        yield 2
    finally:
        print("done")


for sample in samples():
    if sample < int(input()):
        break
print("after")
