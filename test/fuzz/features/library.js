// The grammar of sets, bytes and the standard library. control.js explains the parts.

const sets = {
  feature: "sets",
  variables: "seen = <set()|{1, 2}|{a, 3}>  # seen:set",
  end: "print(sorted(seen))",
  set: [
    [1, "<set()|{0, 2}>"],
    [1, "{<int> % 5, 1}"],
    [1, "{$i % 5 for $i in <iterable>}"],
    [2, "(<set> <&|-|^> <set>)"],
    [1, "<set>.union(<set>)"],
  ],
  int: [[2, "<len|sum>(<set>)"]],
  bool: [
    [3, "(<int> <in|not in> <set>)"],
    [1, "(<set> == <set>)"],
    [0.5, "<set>.<issubset|isdisjoint>(<set>)"],
  ],
  iterable: [[1, "sorted(<set>)"]],
  simple: [
    [4, "<@set>.<add|add|discard>(<int> % 5)"],
    [1, "<=set> <=|&=|-=> <set>"],
    [1, "print(sorted(<set>))"],
    [1, "<@set>.remove(<int> % 5)", "tried"],
  ],
};

const buffers = {
  feature: "bytes",
  start: "import struct",
  variables: 'data = <bytearray(3)|bytearray()|bytearray(b"ab")|bytearray([a % 8, 200])>  # data:buffer',
  end: "print(data)",
  buffer: [
    [2, "bytearray(<bytes>[:4])"],
    [1, "bytearray(<int> % 3)"],
    [1, "<buffer>[<1:|:2|a % 3:|::-1>]"],
    [1, "(<buffer> if <bool> else <buffer>)"],
  ],
  bytes: [
    [1, '<b""|b"xy"|b"\\x00\\xff,1">'],
    [2, "bytes(<buffer>)"],
    [1, "bytes([<int> & 255, 1])"],
    [1, "<bytes>[<1:|:2|a % 3:|:b>]"],
    [1, "(<bytes>[:3] + <bytes>[:2])"],
    [1, '(<int> & 511).to_bytes(2, <"big"|"little">)'],
    [1, 'struct.pack("<!|=>hB", <int> % 300 - 9, <int> & 7)'],
    [1, "(<bytes> if <bool> else <bytes>)"],
    [1, "<str>[:4].encode()", "text"],
  ],
  int: [
    [2, "<len|sum>(<bytes>)"],
    [1, 'int.from_bytes(<bytes>[:2], <"big"|"little">)'],
    [1, 'struct.unpack("!bB", (<bytes>[:2] + b"\\xf0\\x01")[:2])[<0|1>]'],
    [1, "<@buffer>[<int> % 3]", "tried"],
  ],
  bool: [
    [2, "(<bytes> <==|in> <buffer>)"],
    [1, "(<int> % 8 in <buffer>)"],
  ],
  iterable: [[2, "<bytes>[:3]"]],
  simple: [
    [2, "print(<bytes><|.hex()>)"],
    [2, "<=buffer> = <buffer>"],
    [2, "$y = <bytes>  # $y:bytes"],
    [2, "<=bytes> = <bytes>"],
    [3, "$y = <@buffer>\nif len($y) < 6:\n $y.append(<int> & 255)"],
    [2, "$y = <@buffer>\nif $y:\n $y[<0|-1|a % len($y)>] <=|^=> <int> & 15"],
    [1, "<@buffer>[<1:|:1|:>] = <bytes>[:1]"],
    [1, "$y = <@buffer>\nif len($y) < 4:\n $y += <bytes>[:2]"],
  ],
};

const records = {
  feature: "records",
  start: `from collections import deque, namedtuple
   from dataclasses import dataclass
   from enum import Enum
   Span = namedtuple("Span", "low high")
   class Mode(Enum):
     OFF = 0
     ON = 1
     AUTO = 2
   @dataclass
   class Cell:
     x: int
     y: int = 2`,
  variables:
    "?queue = deque(<[]|[1]|[a, b]>, <2|3>)  # queue:deque!\n?mode = <mode>  # mode:mode\n?cell = <cell>  # cell:cell",
  span: [
    [2, "Span(<int>, <|high=><int>)"],
    [1, "<span>._replace(low=<int>)"],
    [1, "(<span> if <bool> else <span>)"],
  ],
  mode: [
    [1, "Mode.<OFF|ON|AUTO>"],
    [2, "Mode(<int> % 3)"],
    [1, "(<mode> if <bool> else <mode>)"],
  ],
  cell: [
    [3, "Cell(<int><|, a|, y=b>)"],
    [1, "(<cell> if <bool> else <cell>)"],
  ],
  int: [
    [1, "<span><.low|.high|[a % 2]>"],
    [1, "<mode>.value"],
    [2, "<cell>.<x|y>"],
    [1, "<len|sum>(<@deque>)"],
  ],
  bool: [
    [1, "(<span> <==|!=> <span>)"],
    [1, "(<mode> <==|is|is not> <mode>)"],
    [1, "(<cell> <==|is> <cell>)"],
  ],
  iterable: [[2, "list(<@deque>)"]],
  simple: [
    [1, "print(<span>)"],
    [1, "print(<mode><|.name>)"],
    [1, "print(<cell>)"],
    [1, "$s = <span>  # $s:span"],
    [1, "<=span> = <span>"],
    [1, "<=mode> = <mode>"],
    [2, "<=cell> = <cell>"],
    [1, "<@cell>.<x|y> <=|+=> <int>"],
    [3, "<@deque>.<append|append|appendleft>(<int>)"],
    [2, "$q = <@deque>\nif $q:\n print($q<.popleft()|.pop()|[0]|[-1]|>)"],
    [1, "$cs = []\nfor $i in <iterable>:  # $i:int\n $cs.append(Cell(<int>))\nprint($cs)"],
  ],
};

export const LIBRARY = [sets, buffers, records];
