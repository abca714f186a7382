class Bus:
    def __enter__(self):
        print("select")

    def __exit__(self, *details):
        print("release")


def samples(count):
    with Bus():
        try:
            for i in range(count):
                yield i * i
        finally:
            print("done")


count = int(input())
print(sum(samples(count)), list(samples(count - 1)))
source = samples(count)
print(next(source))
source.close()
