n = int(input())
print("nothing of this line is sent", n, f"{10 // n}")  # raises ZeroDivisionError
