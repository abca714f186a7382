total = int(input())
while True:
    print(total // int(input()))  # raises ZeroDivisionError
