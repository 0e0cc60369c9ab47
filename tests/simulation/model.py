"""What the drawer, the stock and each account should hold, worked out with no ledger.

An effect is a Counter over "cash", each kind of token in stock, `lost(kind)`, people's ids (what they owe),
cashless methods' ids (what they have taken), and `SOLD`.
"""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

FACES = {"card": 300, "basket": 3000}
SOLD = ("goods", "rentals")
RENTAL_UNIT = timedelta(minutes=10)


def worth(tokens):
    return sum(FACES[kind] * count for kind, count in (tokens or {}).items())


def lost(tokens):
    return {f"lost {kind}": count for kind, count in tokens.items()}


def total(*effects):
    summed = Counter()
    for effect in effects:
        summed.update(effect or {})
    return summed


def minus(effect):
    return {key: -amount for key, amount in (effect or {}).items()}


def standing_still(effect, charged_to=None):
    """The effect when nothing crosses the counter. Its value goes to `charged_to`, or to nobody."""
    moved = effect.get("cash", 0) + worth({kind: effect.get(kind, 0) for kind in FACES})
    accounts = {key: amount for key, amount in effect.items() if key != "cash" and key not in FACES}
    return total(accounts, {charged_to: moved} if charged_to else None)


@dataclass(frozen=True)
class Share:
    bearer: str
    payer: str
    won: int
    gift: int
    fee: int
    rebate: int


@dataclass(frozen=True)
class Settled:
    on_account: bool
    shares: tuple[Share, ...] = ()
    tokens: dict = field(default_factory=dict)

    def effect(self, to_members=False):
        effect = Counter()
        for share in self.shares:
            effect[share.payer] -= share.rebate
            if self.on_account or to_members:
                effect[share.bearer] -= share.gift + (share.won if self.on_account else 0)
                effect[share.payer] += share.fee
            else:
                effect["cash"] += share.fee - share.gift
        return effect if to_members else total(effect, self.tokens, {"cash": -worth(self.tokens)})


@dataclass
class Bill:
    """`goods` is {item: (price, quantity)}, and `paid` is {key in an effect: amount}, less any refunds."""

    goods: dict = field(default_factory=dict)
    rental: int = 0
    paid: dict = field(default_factory=dict)

    @property
    def sold(self):
        return {"goods": sum(price * count for price, count in self.goods.values()), "rentals": self.rental}

    @property
    def due(self):
        return sum(self.sold.values())


@dataclass
class Hire:
    """Each person pays for every unit of their own time that has begun. A missing time is the rental's."""

    per_hour: int
    started_at: datetime
    people: dict
    pauses: list = field(default_factory=list)

    def charge(self, ended_at):
        units = 0
        for joined_at, left_at in self.people.values():
            start = max(joined_at or self.started_at, self.started_at)
            end = min(left_at or ended_at, ended_at)
            overlaps = (min(end, until or end) - max(start, since) for since, until in self.pauses)
            played = end - start - sum((one for one in overlaps if one > timedelta()), timedelta())
            units += max(0, -(-played // RENTAL_UNIT))
        return units * self.per_hour * RENTAL_UNIT // timedelta(hours=1)


class Model:
    def __init__(self, stock):
        self.held = total(stock)
        self.effects = {}
        self.merged = {}
        # By game: each settlement in turn, and the gifts paid in mid-game as {entry: slot}.
        self.settlements = {}
        self.gifts = {}
        # By tab, by rental, and by game: each standing hand's points by slot.
        self.bills, self.hires, self.hands = {}, {}, {}
        # By entry: what puts its bill back as it was, should the entry be reversed.
        self.undo = {}

    def apply(self, entry_id, effect):
        self.effects[entry_id] = effect
        self.held.update(effect)

    def balances(self):
        balances = Counter()
        for key, amount in self.held.items():
            while key in self.merged:
                key = self.merged[key]
            balances[key] += amount
        return {key: amount for key, amount in balances.items() if amount and key not in SOLD}
