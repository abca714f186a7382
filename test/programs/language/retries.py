class Failure(Exception):
    def __init__(self, code, detail="none"):
        super().__init__(f"failure {code}")
        self.code = code
        self.detail = detail


def read():
    n = int(input())
    if n < 0:
        raise Failure(n, "negative")
    return 100 // n


def retry(action, times):
    for attempt in range(times):
        try:
            return action()
        except ZeroDivisionError as error:
            print(attempt, error)
        except ValueError:
            continue
        finally:
            print("tried", attempt)
    raise Failure(times)


last = None
for _ in range(4):
    try:
        print(retry(read, 2))
    except Failure as error:
        last = error
        print(error, error.code, error.detail, error.args, repr(error))
print(last is None, last)
