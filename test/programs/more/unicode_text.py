température = 21
UNITS = ("Ω", "µF", "°C", "m/s²")

for i in range(int(input())):
    code = int(input())
    print(f"U+{code:04X} {chr(code)} {code:c}", température + i, UNITS[i], len(UNITS[i]), f"[{UNITS[i]:>5}]")
print('tab\there', "quote\"s", 'it\'s', r"raw\n", "\x41\u00df\101", ord("é"))
