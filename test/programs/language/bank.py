from dataclasses import dataclass, field
from enum import Enum, auto
from collections import namedtuple, deque

Entry = namedtuple("Entry", "kind amount")


class Kind(Enum):
    DEPOSIT = auto()
    WITHDRAW = auto()


class Insufficient(ValueError):
    def __init__(self, need, have):
        super().__init__(f"need {need}, have {have}")
        self.short = need - have


@dataclass
class Account:
    owner: str
    balance: int = 0
    history: list = field(default_factory=list)

    def apply(self, amount):
        kind = Kind.DEPOSIT if amount >= 0 else Kind.WITHDRAW
        if kind is Kind.WITHDRAW and -amount > self.balance:
            raise Insufficient(-amount, self.balance)
        self.balance += amount
        self.history.append(Entry(kind, abs(amount)))


acct = Account("ann")
recent = deque(maxlen=2)
for _ in range(int(input())):
    try:
        acct.apply(int(input()))
    except Insufficient as e:
        print(e, e.short)
    recent.append(acct.balance)
for kind, amount in acct.history:
    print(kind.name, kind.value, amount, kind)
print(acct.owner, acct.balance, list(recent), acct.history[-1])
