last = int(input("How far? "))
fizz = int(input("Fizz: "))
buzz = int(input("Buzz: "))
print()
for n in range(1, last + 1):
    if n % fizz == 0 == n % buzz: print("FizzBuzz")
    elif not n % fizz: print("Fizz")
    elif not n % buzz: print("Buzz")
    else: print(n)
