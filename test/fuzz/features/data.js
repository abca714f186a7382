// The grammar of lists, text, dicts and floats. control.js explains the parts.

const lists = {
  feature: "lists",
  definitions: `def grown(items, p):  # returns:list items:list! p:int >grown:listing!
     ?...
     ?items.append(p)
     return <items|items|items[1:]|[p] + items[:2]>`,
  variables: "xs = <[]|[1, 2]|[a, b, 3]|[0] * 3>  # xs:list\n?ys = <list>  # ys:list",
  end: "print(xs)",
  list: [
    [1, "<[]|[1, 2, 3]|[4]>"],
    [2, "[<int>, <int>]"],
    [2, "[<int $i:int> for $i in <iterable>]"],
    [1, "[$i for $i in <iterable> if <bool $i:int>]"],
    [0.3, "[$i + $j for $i in range(2) for $j in range(<int> % 3)]"],
    [1, "<list>[<int> % 3:]"],
    [1, "<list>[:<int> % 5 - 1]"],
    [1, "<list>[<:|::-1|::2|1:|:-1|-2:>]"],
    [1, "(<list>[:3] + <list>[:2])"],
    [0.3, "([<int>] * (<int> % 3))"],
    [1, "<list|sorted>(<iterable>)"],
    [0.3, "sorted(<list>, key=lambda $p: $p % 3<|, reverse=True>)"],
    [1, "(<list> if <bool> else <list>)"],
    [0.3, "(<list> or <list>)"],
    [1, "<@listing>(<list>[:4], <int>)"],
  ],
  iterable: [
    [3, "<list>[:4]"],
    [1, "reversed(<list>)"],
  ],
  int: [
    [2, "<len|sum>(<list>)"],
    [2, "(<list> or [0])[<0|-1>]"],
    [1, "<@list>[<int> % 3]", "tried"],
    [1, "<@list>.pop()", "tried"],
    [0.5, "<list>.count(<int>)"],
    [0.5, "<min|max>(<list>, default=0)"],
  ],
  bool: [
    [2, "(<int> <in|not in> <list>)"],
    [1, "(<list> <==|!=|is> <list>)"],
    [0.5, "(<list> < <list>)"],
    [1, "bool(<list>)"],
  ],
  short: [[1, "print(<@list>)"]],
  simple: [
    [2, "print(<list>)"],
    [3, "<=list> = <list>"],
    [1.5, "$l = <list>  # $l:list\nif <bool>:\n <=list> = $l"],
    [1, "$l = <list>  # $l:list"],
    [3, "$l = <@list>\nif len($l) < 6:\n $l.<append(|append(|insert(0, |insert(a, ><int>)"],
    [2, "$l = <@list>\nif $l:\n print($l.pop(<|0|a % len($l)>))"],
    [2, "$l = <@list>\nif $l:\n $l[<int> % len($l)] <=|+=> <int>"],
    [1, "$l = <@list>\nif len($l) < 4:\n $l += <list>[:3]"],
    [1, "<@list>.<reverse|sort|sort|clear>()"],
    [0.5, "del <@list>[<1:|:1|a:|::2>]"],
    [0.5, "<@list>[<1:|:|a % 3:>] = <list>[:3]"],
    [0.5, "$l, $v = <@list>, <int>\nif $v in $l:\n print($l.index($v))\n $l.remove($v)"],
    [0.5, "<=list>, <=list> = <list>, <list>"],
    [0.5, "$h, *$l = [<int>] + <list>[:3]  # $h:int $l:list"],
    [0.5, "print(<@list>, <int>, <@list>)"],
    [
      0.5,
      "$rows = [[<int $i:int>] * 2 for $i in range(2)]\n$rows[<int> % 2][<int> % 2] += 1\n$l = $rows[<int> % 2]  # $l:list\nprint($rows)",
    ],
    [0.5, "$ps = [($i, <int $i:int>) for $i in <iterable>]\n?$ps.sort(key=lambda $p: $p[1])\nprint($ps)"],
  ],
  compound: [
    [2, "for $i, $v in enumerate(<@list>):  # loop $i:int $v:int\n if $i > 4:\n  break\n ..."],
    [
      1,
      "def $f($l, $m):  # returns:list $l:list $m:list\n ...\n return <list>\nprint($f(<list>, <list>))\n?<=list> = $f(<list>, <list>)",
    ],
  ],
};

const text = {
  feature: "text",
  start: "word = input()  # word:str",
  definitions: `def label(s, p):  # returns:str s:str p:int >label:labelling!
     ?...
     return <str>`,
  variables: 's = <word|""|"abc"|str(a)>  # s:str\n?u = <str>  # u:str',
  end: "print(s, word)",
  str: [
    [2, '<""|"a"|"ab"|"x,y"|"Hello"|"12">'],
    [1, "<str|hex>(<int>)"],
    [1, 'f"{<@int><|:3|:02x>}<|-|:>{<@str>[:4]}"'],
    [0.3, '("%d/%s" % (<int>, <str>[:3]))'],
    [2, "(<str>[:4] + <str>[:4])"],
    [1, '(<@str>[-6:] + <"!"|"ab"|str(a)>)'],
    [1, "<str>[<int> % 3:]"],
    [1, "<str>[:<int> % 5 - 1]"],
    [1, "<str>[<1:|:-1|-2:|::-1|::2|1:3>]"],
    [1, '<"abcdef"|("no", "yes", "maybe")>[<int> % 3]'],
    [0.5, "chr(97 + <int> % 26)"],
    [0.5, "(<str>[:2] * (<int> % 3))"],
    [1, "<str>.<upper|lower|strip>()"],
    [1.5, "(<str> if <bool> else <str>)"],
    [0.5, "(<str> or <str>)"],
    [0.5, '<""|"-">.join(str($i % 10) for $i in <iterable>)'],
    [0.3, "input()"],
    [1, '<str>[:6].<replace("a", "bb")|rstrip("!c")|center(5)|zfill(3)|title()|partition(",")[2]|split(",")[-1]>'],
    [0.5, '"+".join(<str>[:6].split(<|","|"b">))'],
    [1, "<@labelling>(<str>, <int>)"],
  ],
  iterable: [[1, "[ord($c) % 8 for $c in <str>[:3]]"]],
  int: [
    [2, "len(<str>)"],
    [0.5, 'ord((<str> or "?")[<0|-1>])'],
    [1, "int(<str>[:3])", "tried"],
    [1, "<str>.<find|count|rfind>(<str>[:2])"],
  ],
  bool: [
    [2, "(<str> <==|!=|in> <str>)"],
    [1, "(<str> < <str>)"],
    [1, "bool(<str>)"],
    [1, '<str>.<isdigit()|startswith("a")|endswith(("b", "2"))>'],
    [0.5, '(<str> in ("a", "ab", ""))'],
  ],
  short: [[1, "print(<@str>)"]],
  simple: [
    [3, "print(<str>)"],
    [4, "<=str> = <str>"],
    [1.5, "$s = <str>  # $s:str\nif <bool>:\n <=str> = $s"],
    [
      1,
      "def $g($s):  # $s:str\n for $i in range(2):\n  ?print($i)\n  $s = <str>\n  yield $s\nprint(<list|'-'.join|max>($g(<str>)))",
    ],
    [2, "$s = <str>  # $s:str"],
    [2, '<=str> += <"."|chr(48 + a % 8)|str(b % 10)>'],
    [1, "<=str>, <=str> = <str>, <str>"],
    [1, "$s = <@str>\n<=str> = <str>\nprint($s)"],
    [0.5, 'print(repr(<str>), f"{<@str>:<^|*^|>7}")'],
    [0.7, "$ws = []\nfor $i in <iterable>:  # $i:int\n ?<=str> = <str>\n $ws.append(<str>[:5])\nprint($ws)"],
  ],
  compound: [
    [2, "for $c in <str>[:4]:  # loop $c:str\n ..."],
    [1, 'for $w in <str>[:6].split(<|",">):  # loop $w:str\n ...'],
  ],
};

const dicts = {
  feature: "dicts",
  variables: 'd = <{}|{1: 2}|{0: a, 1: b, 2: 0}>  # d:dict\nnames = {"x": <int>, "y": 1}  # names:table!',
  end: "print(d, names)",
  key: [[1, '<"x"|"y"|("x", "y")[a % 2]|"xy"[b % 2]>']],
  dict: [
    [1, "<{}|{1: 5, 2: 6}>"],
    [1, "{0: <int>, <int> % 3: <int>}"],
    [1, "{$i % 4: <int $i:int> for $i in <iterable>}"],
    [0.5, "(<dict> if <bool> else <dict>)"],
    [0.5, "<dict>.copy()"],
  ],
  int: [
    [2, "<dict>.get(<int> % 4, <int>)"],
    [1, "len(<dict>)"],
    [2, "<@table>[<key>]"],
    [1, "<@dict>[<int> % 4]", "tried"],
  ],
  bool: [[3, "(<int> <in|not in> <dict>)"]],
  iterable: [[2, "list(<dict><|.keys()|.values()>)"]],
  simple: [
    [4, "<@dict>[<int> % 4] = <int>"],
    [2, "<@table>[<key>] <=|+=> <int>"],
    [1, "<=dict> = <dict>"],
    [1, "$d = <dict>  # $d:dict"],
    [1, "for $k, $v in <dict>.items():\n print($k, $v)"],
    [0.5, "<@dict>.update(<dict>)"],
    [1, "print(<@dict>.<pop|setdefault>(<int> % 4, <int>))"],
    [1, "del <@dict>[<int> % 4]", "tried"],
    [1, "print(<dict>)"],
    [1, "$d = {}\nfor $i in <iterable>:  # $i:int\n $k = <str>[:2]\n $d[$k] = $d.get($k, 0) + 1\nprint($d)", "text"],
  ],
};

/** Every value is a small multiple of 1/8, which single precision holds exactly and prints in 7 digits. */
const floats = {
  feature: "floats",
  variables: "x = <0.0|0|a / 4|1.5>  # x:float",
  end: "print(x)",
  float: [
    [1, "<0.5|2.0|(-1.25)>"],
    [2, "(<int> % 32 / <2|4|8>)"],
    [2, "(<float> <+|-> <float>)"],
    [1, "(<float> <+|-> <int> % 8)"],
    [1, "(<float> if <bool> else <float>)"],
    [0.5, "<min|max>(<float>, <float>)"],
    [0.5, "(<float> * 3 % 4)"],
    [0.5, "sum($i % 8 / 2 for $i in <iterable>)"],
  ],
  int: [[2, "<int|round>(<float>)"]],
  bool: [[3, "(<float> < <float>)"]],
  simple: [
    [1, "print(<float>)"],
    [3, "<=float> <=|+=> <float> % 16"],
  ],
};

export const DATA = [lists, text, dicts, floats];
