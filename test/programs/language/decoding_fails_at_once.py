a = int(input())
b = int(input())
data = b"ab\xffcd"
try:
    t = data[b:a].decode()
except UnicodeError:
    t = "bad"
print(t)

buf = bytearray([65, 200 + a])
try:
    buf.decode()
    print("fine")
except UnicodeError:
    print("bad")
try:
    print("got", buf.decode())
except UnicodeError:
    print("bad")

xs = [a, 2]
r = reversed(xs)
xs.append(7)
print(list(r))
