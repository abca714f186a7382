// The grammar of classes. control.js explains the parts.

const classes = {
  feature: "classes",
  definitions: `class Base:  # >Base:class!
     made = 0
     w = 4
     def __init__(self, v):  # v:int
       self.v = v
       ?self.w = <int>
       ?Base.made += 1
       self.link = None
       self.items = <[]|[v]|[1, 2]>  # if:lists
       self.name = <str>  # if:text
     def m(self, p):  # returns:int p:int self.v:int self.w:int
       ...
       return <int>
     @property
     def p(self):  # self.v:int! self.w:int!
       return <int>
     @p.setter
     def p(self, value):  # value:int self.v:int
       self.v = <int>
     @classmethod
     def of(cls, v):
       return cls(v + cls.w)
     def __add__(self, other):  # if:special
       return <Base|type(self)>((self.v + other.v) % 20)
     ?def __iadd__(self, other):  # if:special
       self.v += other.w % 4
       return self
     ?def __eq__(self, other):  # if:special
       return isinstance(other, Base) and self.v == other.v
     def __lt__(self, other):  # if:special
       return self.v < other.v
     ?def __bool__(self):  # if:special
       return self.v % 2 == 0
     def __call__(self, p):  # if:special p:int self.v:int
       return <int>
     def __getitem__(self, i):  # if:special
       if i > self.v % 3:
         raise IndexError(i)
       return self.w + i
     def __setitem__(self, i, value):  # if:special
       self.w = i + value
     def __repr__(self):  # if:special
       return f"{type(self).__name__}({self.v})"
   class Child(Base):  # >Child:class!
     ?w = 9
     ?def __init__(self, v):  # v:int
       super().__init__(<int>)
       ?self.w = v
     def m(self, p):  # returns:int p:int self.v:int self.w:int
       ?...
       return <super().m(p)|self.p|p> + <int>`,
  variables: "o = <obj>  # o:obj\n?r = <obj>  # r:obj",
  end: "print(o.v, o.w, Base.made)",
  obj: [
    [4, "<@class>(<int>)"],
    [0.5, "<@class>.of(<int>)"],
    [0.5, "(<@class> if <bool> else <@class>)(<int>)"],
    [2, "(<obj> if <bool> else <obj>)"],
    [1, "[<obj>, <obj>][<int> % 2]"],
    [1, "(<@obj>.link or <obj>)"],
  ],
  list: [[4, "<@obj>.items", "lists"]],
  str: [[4, "<@obj>.name", "text"]],
  fn: [[2, "<obj>.m", "closures"]],
  int: [
    [4, "<obj>.<v|v|w|p>"],
    [3, "<obj>.m(<int>)"],
  ],
  bool: [
    [1, "(<obj> <is|is not> <obj>)"],
    [1, "isinstance(<obj>, <@class>)"],
    [1, "(<@obj>.link is None)"],
  ],
  short: [[2, "print(<@obj>.v)"]],
  simple: [
    [3, "<=obj> = <obj>"],
    [2, "$o = <obj>  # $o:obj"],
    [3, "<@obj>.<v|w|p> <=|+=> <int>"],
    [1, "<@obj>.link = <obj>"],
    [0.3, "<@obj>.link = None"],
    [0.3, "<@class>.w = <int>"],
    [1, "<=obj>, <=obj> = <obj>, <obj>"],
    [1, "<@obj>.items = <list>", "lists"],
    [1, "<@obj>.name = <str>", "text"],
    [2, "$o = <@obj>\n$s = $o.name  # $s:str\n$o.name += <str>[:2]\nprint($s, $o.name)", "text"],
    [1.5, "$o = <obj>  # $o:obj\nif <bool>:\n <=obj> = $o"],
    [
      0.7,
      "$os = []\nfor $i in <iterable>:  # $i:int\n $os.append(<obj>)\nfor $o in $os:\n ?$o.v += 1\n print($o.v, $o.m(1))",
    ],
    [
      1,
      "$os = [<obj $i:int> for $i in range(<2|3>)]\n$o = $os[<int> % 2]  # $o:obj\n$o.v += 1\nprint([$p.v for $p in $os])",
    ],
  ],
  compound: [
    [1, "for $o in (<obj>, <obj>):  # loop $o:obj\n ..."],
    [
      2,
      "def $f($o, $r):  # returns:obj $o:obj $r:obj\n ...\n return <obj>\n<=obj> = $f(<obj>, <obj>)\n?print($f(<obj>, <obj>).v)",
    ],
  ],
};

const special = {
  feature: "special",
  needs: ["classes"],
  obj: [
    [3, "(<obj> + <obj>)"],
    [1, "<min|max>(<obj>, <obj>)"],
    [1, "(<obj> <or|and> <obj>)"],
  ],
  int: [
    [2, "<obj>(<int>)"],
    [1, "<obj>[0]"],
  ],
  bool: [
    [2, "(<obj> <==|!=> <obj>)"],
    [1, "(<obj> > <obj>)"],
    [1, "(<int> in iter(<obj>))"],
    [1, "(not <obj>)"],
  ],
  iterable: [[2, "iter(<obj>)"]],
  simple: [
    [2, "print(<obj>)"],
    [1, "print(<obj>, <int>, [<obj>])"],
    [2, "<=obj> += <obj>"],
    [1, "<obj>[0] <=|+=> <int>"],
  ],
};

export const OBJECTS = [classes, special];
