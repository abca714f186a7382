def send(cmd, n):
    buf = [n, len(cmd), 0]
    buf[n % 3] += 1
    if cmd == "write":
        send("enable", n + 1)
    print(cmd, buf)
send("write", int(input()))
