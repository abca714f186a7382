from picpy import i16, u8

N = 10
data: list[i16] = [0] * N


def sift(a: list[i16], root: u8, end: u8) -> None:
    while 2 * root + 1 < end:
        child = 2 * root + 1
        if child + 1 < end and a[child] < a[child + 1]:
            child += 1
        if a[root] >= a[child]:
            return
        a[root], a[child] = a[child], a[root]
        root = child


def sort(a: list[i16]) -> None:
    for start in reversed(range(len(a) // 2)):
        sift(a, start, len(a))
    for end in range(len(a) - 1, 0, -1):
        a[0], a[end] = a[end], a[0]
        sift(a, 0, end)


for i in range(N):
    data[i] = int(input())
sort(data)
for value in data:
    print(value, end=" ")
print("spread", data[-1] - data[0])
