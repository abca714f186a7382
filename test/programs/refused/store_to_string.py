name = "pic"
name[int(input())] = "P"  # refused: str
