print(f"{'value':>12} | {'hex':^11} | {'flags':<6}|")
print("-" * 36)
for _ in range(int(input())):
    v = int(input())
    print(f"{v:12_} | {v:^#11x} | {v & 7:<06b}|")
    print(f"{v:=+12} | {v:011,d} | {v & 63:_>4o}  |{v: } {v & 0xFFFF:_b}")
    print(f"{v=} {v < 0 = } {v!r} {v!s:>3}")
