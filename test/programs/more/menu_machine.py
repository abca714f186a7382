from picpy import halt

balance = 0


def deposit(amount):
    global balance
    if amount <= 0:
        print("Invalid amount")
        return
    balance += amount


def withdraw(amount, *, fee=2):
    global balance
    if amount + fee > balance:
        return False
    balance -= amount + fee
    return True


print("""1 deposit
2 withdraw
3 balance""")
while 1:
    choice = int(input("> "))
    if choice == 1:
        deposit(int(input()))
    elif choice == 2:
        if not withdraw(int(input()), fee=3):
            print("Insufficient funds")
    elif choice == 3:
        print("Balance:", balance)
    elif choice == 0:
        print("Bye")
        halt()
    else:
        print(f"What is {choice}?")
