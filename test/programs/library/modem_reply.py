reply = input().encode()
fields = reply.split(b",")
print(fields, int(fields[1]), reply.startswith(b"+CSQ"), fields[2].decode(), b"%s=%d" % (fields[2], len(reply)))
