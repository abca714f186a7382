modulus = int(input()) & 15
squares = {value * value % modulus for value in range(10)}
squares.discard(0)
print(sorted(squares), 3 in squares, max(squares), sorted(squares & {1, 2, 9}), squares <= {1, 2, 4, 5})
print({3, 1, 2}, set(), frozenset("a"))
