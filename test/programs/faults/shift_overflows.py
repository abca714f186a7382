one = int(input())
for _ in range(2):
    print(one << int(input()))  # raises OverflowError
