q, r = divmod(100, int(input()))  # raises ZeroDivisionError
print(q, r)
