def is_cmd(s) -> bool:
    return s and s[0]=="a"
for _ in range(2):
    print("yes" if is_cmd(input()) else "no")
