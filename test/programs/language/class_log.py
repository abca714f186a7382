class Log:
    lines = []

    def add(self, text, seen=[]):
        seen.append(text)
        return seen


log = Log()
for _ in range(int(input())):
    line = input()
    Log.lines.append(line)
    last = log.add(line)
print(Log.lines, last)
