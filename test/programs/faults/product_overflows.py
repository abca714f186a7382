product = 1
for k in range(1, int(input())):
    product *= k  # raises OverflowError
    print(product)
