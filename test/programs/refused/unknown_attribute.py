import picpy

print(picpy.nothing)  # refused: nothing
