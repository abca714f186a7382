a = int(input())
b = int(input())
xs = [a, 2]
first = xs
def v():
    global xs
    first[0] = 50
    xs = [7, 8]
    return b + 1
xs[0] += v()
print(first, xs)
first += [b]
again = first
again *= 2
print(first)
