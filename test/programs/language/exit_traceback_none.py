class Txn:
    def __enter__(self): return self
    def __exit__(self, kind, value, tb):
        print("commit" if tb is None else "rollback")
        return True
with Txn():
    print(1//int(input()))
