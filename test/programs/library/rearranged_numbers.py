import binascii
import bisect
import heapq
from operator import itemgetter

heap, ordered = [], []
for _ in range(4):
    value = int(input()) & 255
    heapq.heappush(heap, value)
    bisect.insort(ordered, value)
print(heapq.heappop(heap), heap, ordered, bisect.bisect_left(ordered, 7), itemgetter(1)(ordered))
print(binascii.hexlify(bytes(ordered)))
