balance = int(input())  # cents
rate = int(input())  # hundredths of a per cent, yearly
payment = int(input())
paid = 0

for month in range(1, 13):
    interest = (balance * rate + 60_000) // 120_000
    due = min(payment, balance + interest)
    balance += interest - due
    paid += due
    print(f"{month:>2} {interest:>6,} {due:>8,} {balance:>9,}")
    if balance == 0:
        print("paid off:", paid)
        break
else:
    print("still owing", balance)
