from display import Display

Display("RD0", "RD1", "RD4", "RD5", "RD6", "RD7").write("Hello")
