for _ in range(2):
    if int(input()):
        print(5 // 0)  # raises ZeroDivisionError
    print("skipped")
