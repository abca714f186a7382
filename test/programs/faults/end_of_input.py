total = 0
while True:
    total += int(input())  # raises EOFError
    print(total)
