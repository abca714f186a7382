for last in range(int(input())):
    pass
print(last)  # raises NameError
