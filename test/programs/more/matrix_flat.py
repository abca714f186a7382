N = 3
m = [0] * (N * N)
result = [1, 0, 0, 0, 1, 0, 0, 0, 1]


def multiply(into, by):
    row = [0] * N
    for r in range(N):
        for c in range(N):
            row[c] = 0
            for k in range(N):
                row[c] += into[r * N + k] * by[k * N + c]
        for c in range(N):
            into[r * N + c] = row[c]


def determinant(a):
    return (a[0] * (a[4] * a[8] - a[5] * a[7])
            - a[1] * (a[3] * a[8] - a[5] * a[6])
            + a[2] * (a[3] * a[7] - a[4] * a[6]))


for i in range(N * N):
    m[i] = int(input())
for _ in range(int(input())):
    multiply(result, m)
for i, v in enumerate(result):
    print(f"{v:6}", end="\n" if i % N == N - 1 else "")
print(determinant(m), determinant(result) == \
      determinant(m) ** 4)
