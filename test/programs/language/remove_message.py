l=[1]
try: l.remove(int(input()))
except ValueError as e: print(e)
