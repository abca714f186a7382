from picpy import u8

divisor: u8 = int(input())
print(divisor)
print(200 // divisor)  # raises ZeroDivisionError
