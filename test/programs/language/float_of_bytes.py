line=input().encode()
try:
    print(float(line))
except Exception:
    print("bad reading")
