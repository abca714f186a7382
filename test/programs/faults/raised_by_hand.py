def set_channel(n):
    if not 0 <= n <= 7:
        raise ValueError("no such channel")  # raises ValueError
    print("channel", n)


set_channel(int(input()))
set_channel(int(input()))
