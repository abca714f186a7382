def sign(x):
    if x > 0:
        result = 1
    return result  # raises UnboundLocalError


print(sign(int(input())))
print(sign(int(input())))
