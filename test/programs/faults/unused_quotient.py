unused = 1 // int(input())  # raises ZeroDivisionError
print("never")
