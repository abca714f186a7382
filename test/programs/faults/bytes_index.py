TABLE = b"\x01\x02"
print(TABLE[int(input())])  # raises IndexError
