"""Slips in taking payment: the change, the method, the terminal and the menu."""

from collections import defaultdict
from collections.abc import Iterator

from tables.core.kinds import BILL_KINDS
from tables.core.kinds import EntryKind as Kind
from tables.days.changes import CASH, Change, is_cashless
from tables.days.diagnosis.entry_slips import KITS, WITH_PEOPLE
from tables.days.diagnosis.evidence import ON_ACCOUNT, Evidence, Movement, Occasion, Payment, share_of_one
from tables.days.diagnosis.figures import mistypings
from tables.days.diagnosis.kinds import Cause
from tables.days.diagnosis.slips import Figure, Slip, slip_at

# The desk chooses how these are paid.
AT_THE_TILL = (*BILL_KINDS, Kind.CHECKOUT, Kind.ACCOUNT_PAYMENT)
# These are cash unless the house allows more, although a guest may hold out a card.
DEPOSITS = (*KITS, Kind.TOP_UP)
# How often a sum that is counted out by hand is off by each amount.
COUNTED_OUT = {
    **{1000: 0.22, 100: 0.17, 500: 0.1, 5000: 0.04, 50: 0.04, 10: 0.04, 10_000: 0.02},
    **{200: 0.03, 2000: 0.03, 300: 0.01, 3000: 0.01, 20: 0.01},
}
# How often one of these pieces is taken for the other, the smaller first.
MISTAKEN = {
    **{(5000, 10_000): 0.08, (1000, 5000): 0.04, (1000, 10_000): 0.02},
    **{(100, 500): 0.025, (50, 100): 0.015, (10, 100): 0.01, (10, 50): 0.005, (50, 500): 0.005},
}
NOTES = (1000, 5000, 10_000)


def cash_occasions(evidence: Evidence) -> list[Occasion]:
    occasions = evidence.occasions(*WITH_PEOPLE, Kind.RESULT, Kind.PAID_OUT)
    return [occasion for occasion in occasions if occasion.movement.change.cash]


def wrong_change(evidence: Evidence) -> Iterator[Slip]:
    occasions = cash_occasions(evidence)
    kinds = len({occasion.movement.kind for occasion in occasions})
    for occasion in occasions:
        movement = occasion.movement
        rate = (0.2 if movement.kind in (Kind.RESULT, Kind.PAID_OUT) else 2) / kinds**0.5
        typed = [payment.change for payment in movement.payments if payment.change]
        is_cash_deposit = movement.kind in KITS and movement.deposit and not movement.change.cashless
        price = movement.deposit if is_cash_deposit else movement.change.cash
        if typed:
            rate, changes = rate * 2, typed
        else:
            changes = list({-price % note for note in NOTES} - {0}) if price > 0 else []
        counted_out = max(changes, default=-price)
        for size, share in COUNTED_OUT.items():
            if size <= max(counted_out, 100) * 2:
                # Too much is handed over more often than too little, since a guest points that out.
                yield slip_at(occasion, Cause.CHANGE, rate * share * 0.6, Change.one(CASH, -size))
            if size <= counted_out:
                yield slip_at(occasion, Cause.CHANGE, rate * share * _unnoticed(size), Change.one(CASH, size))
        for amount, share in _mistaken_pieces(movement, price, counted_out):
            yield slip_at(occasion, Cause.CHANGE, rate * share, Change.one(CASH, amount))
        if movement.kind == Kind.PAID_OUT:
            # A note was taken to the shops, and its change never came back.
            for note in NOTES:
                yield slip_at(occasion, Cause.CHANGE, 0.1, Change.one(CASH, -(price % note)))
        for due in changes:
            # None was given, it was given twice, or the price was counted out in its place.
            for given, share in ((0, 0.08), (2 * due, 0.03), (price, 0.03)):
                effect = Change.one(CASH, due - given)
                yield slip_at(occasion, Cause.CHANGE, rate * share / len(changes), effect)
        if misread := (typed[0] if typed else -price if movement.with_tokens and price < 0 else 0):
            for given, share in mistypings(misread, is_money=True).items():
                if given < misread * 10:
                    yield slip_at(
                        occasion, Cause.CHANGE, rate * share * 0.15, Change.one(CASH, misread - given)
                    )


def _unnoticed(short: int) -> float:
    """The chance that a guest who is short does not say so. It falls as the sum grows."""
    return 0.4 if short <= 1000 else 0.2 if short <= 5000 else 0.1


def _mistaken_pieces(movement: Movement, price: int, counted_out: int) -> Iterator[tuple[int, float]]:
    """What the drawer gains if one piece is taken for another, in what went out or in what was tendered."""
    tendered = [payment.amount + payment.change for payment in movement.payments if payment.change]
    for (small, large), share in MISTAKEN.items():
        apart = large - small
        if small <= counted_out:
            yield -apart, share * 0.3
        if large <= counted_out:
            yield apart, share * _unnoticed(apart) / 2
        if tendered:
            # The entry records the note that staff thought they had, which narrows the possible mix-ups.
            if large in tendered and small >= price:
                yield -apart, share * 4
            if small in tendered:
                yield apart, share * _unnoticed(apart) * 2
        elif price > 0 and large in NOTES:
            yield -apart, share * (0.6 if price <= small or price >= large else 0.1)
            yield apart, share * _unnoticed(apart)


def discount_not_recorded(evidence: Evidence) -> Iterator[Slip]:
    """A bill was rounded down or something was taken off it, and it was recorded as paid in full."""
    for occasion in evidence.occasions(Kind.SALE, Kind.CHECKOUT):
        for payment in occasion.movement.payments[:1]:
            total = sum(one.amount for one in occasion.movement.payments)
            cuts = [(total % step, 0.3) for step in (100, 500, 1000) if total > step * 3]
            cuts += [(total * percent // 100, rate) for percent, rate in ((10, 0.25), (20, 0.08), (50, 0.03))]
            cuts += [
                (coupon, 0.15) for coupon in {500, 1000, *evidence.prices.discounts} if total > coupon * 2
            ]
            for cut, rate in cuts:
                if cut < payment.amount:
                    yield slip_at(occasion, Cause.UNRECORDED_DISCOUNT, rate, Change.one(payment.unit, -cut))


def wrong_method(evidence: Evidence) -> Iterator[Slip]:
    methods = evidence.prices.methods
    for occasion in evidence.occasions(*AT_THE_TILL, *DEPOSITS, Kind.PERK, Kind.RESULT, Kind.LOAN):
        movement = occasion.movement
        for payment in _payments(movement):
            for used in (CASH, *methods):
                if used != payment.unit:
                    rate = 1.5 if CASH in (used, payment.unit) else 1
                    rate *= _chance_of_another_method(movement, evidence)
                    rate *= 0.4 if payment.unit == ON_ACCOUNT else 1
                    rate /= len(methods) ** 0.5 if used != CASH else 1
                    yield _paid_otherwise(occasion, rate, payment.unit, used, payment.amount)
        if len(movement.payments) == 1 and (payment := movement.payments[0]).amount > 0:
            # A bill that was shared, or paid partly by card, was recorded as one payment.
            parts = {
                payment.amount // 2,
                payment.amount // 4,
                *range(1000, min(payment.amount, 10_001), 1000),
            }
            for used in {CASH, *methods} - {payment.unit}:
                for part in parts:
                    yield _paid_otherwise(occasion, 0.1 / len(parts), payment.unit, used, part)
        elif len(movement.payments) == 2:
            first, second = movement.payments
            yield _paid_otherwise(occasion, 0.4, first.unit, second.unit, first.amount - second.amount)
            for right, share in mistypings(abs(first.amount), is_money=True).items():
                if 0 < right < first.amount + second.amount:
                    yield _paid_otherwise(
                        occasion, 0.5 * share, first.unit, second.unit, first.amount - right
                    )


def _chance_of_another_method(movement: Movement, evidence: Evidence) -> float:
    if movement.payments or (movement.kind in DEPOSITS and evidence.prices.has_cashless_deposits):
        return 1
    return 0.02 if movement.kind == Kind.RESULT else 0.2


def _payments(movement: Movement) -> tuple[Payment, ...]:
    if movement.payments or movement.kind in BILL_KINDS:
        return movement.payments
    if cashless := [Payment(*pair) for pair in movement.change.amounts if is_cashless(pair[0])]:
        return tuple(cashless)
    if movement.kind == Kind.LOAN:
        # Tokens that were paid for, but recorded as lent.
        return (Payment(ON_ACCOUNT, movement.on_account),) if not movement.change.cash else ()
    paid = movement.deposit if movement.kind in KITS else movement.change.cash
    return (Payment(CASH, paid),) if paid > 0 else ()


def _paid_otherwise(occasion: Occasion, rate: float, recorded: str, used: str, amount: int) -> Slip:
    effect = Change.one(used, amount) - Change.one(recorded, amount)
    return Slip(Cause.METHOD, rate * occasion.weight, effect, occasion.alike, methods=(recorded, used))


def wrong_sum_on_the_terminal(evidence: Evidence) -> Iterator[Slip]:
    for occasion in evidence.occasions(*AT_THE_TILL, *DEPOSITS):
        for payment in _payments(occasion.movement):
            if is_cashless(payment.unit) and payment.unit in evidence.units:
                due, sign = abs(payment.amount), (1 if payment.amount > 0 else -1)
                for keyed, share in mistypings(due, is_money=True).items():
                    effect, figure = (
                        Change.one(payment.unit, sign * (keyed - due)),
                        Figure(payment.unit, due, keyed),
                    )
                    yield slip_at(occasion, Cause.TERMINAL, 1.5 * share, effect, figure)


def wrong_item(evidence: Evidence) -> Iterator[Slip]:
    """One too many or too few was rung up, or the item beside it, and the guest paid for what they had."""
    sold: dict[tuple[str, int], list[Occasion]] = defaultdict(list)
    for occasion in evidence.occasions(Kind.SALE):
        for payment in occasion.movement.payments[:1]:
            for price in set(occasion.movement.prices):
                sold[payment.unit, price].append(occasion)
    menu = set(evidence.prices.menu)
    # Only the bills with goods on them are occasions: plans and rentals do not make this slip any rarer.
    each = share_of_one(sum(bool(movement.prices) for movement in evidence.movements) or 1)
    for (unit, price), occasions in sold.items():
        movements = tuple(movement for occasion in occasions for movement in occasion.alike)
        rates = {other - price: 0.4 / len(menu) for other in menu} | {
            -price: 0.2,
            price: 0.1,
            -2 * price: 0.03,
        }
        for amount, rate in rates.items():
            yield Slip(Cause.WRONG_ITEM, rate * each * len(movements), Change.one(unit, amount), movements)


SEARCHES = (wrong_change, discount_not_recorded, wrong_method, wrong_sum_on_the_terminal, wrong_item)
