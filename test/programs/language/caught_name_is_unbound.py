a = int(input())
b = int(input())
e = 5
for i in range(a):
    try:
        1 // i
    except ZeroDivisionError as e:
        break
try:
    print(e)
except NameError:
    print("gone")
