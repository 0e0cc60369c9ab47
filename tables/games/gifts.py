"""A yakuman's gift paid in mid-game, which the result then counts once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from django.db.models import F
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.accounts import Kind, Ref
from ledger.models import Entry
from ledger.posting import Line
from rules.outcome import Outcome, Yakuman
from rules.settlement import settle
from tables.books.lines import cash_in
from tables.core.errors import Conflict
from tables.core.kinds import CashFlow, EntryKind
from tables.core.records import Id
from tables.floor.visits import on_account
from tables.games.lookup import rate_of_game, running_game
from tables.models import Game, Seat
from tables.prices.terms import Terms
from tables.writing.path import Write, use_case
from tables.writing.results import MoneyMoved, Posted


class PaidGift(MoneyMoved, Posted):
    pass


@use_case("pay_gift", pgettext_lazy("audit", "Paid a yakuman gift"))
def pay_gift(write: Write, *, game_id: Id, yakuman: Yakuman) -> PaidGift:
    game = running_game(write, game_id)
    rate, seats = rate_of_game(game), list(game.seats.all())
    settled = settle(rate.profile, Outcome(rate=rate.id, top=0, yakuman=(yakuman,)))
    seat = seats[yakuman.winner]
    amount = settled.gifts[yakuman.winner] if Terms.model_validate(seat.terms).gets_gifts else 0
    write.require_open_day()

    on_books = rate.profile.custody == "account"
    lines = [
        Line(Ref(Kind.GIFTS), amount, rate=rate.id, payer=str(seat.visit_id)),
        on_account(seat.visit, amount, "game") if on_books else cash_in(-amount, CashFlow.GIFTS),
    ]
    slots = {part: seats[position].slot for part, position in yakuman.seats.items()}
    facts = {"amount": amount, "visit": str(seat.visit_id), "slots": slots}
    facts |= {"counted": True} if yakuman.counted else {}
    entry = write.post(EntryKind.GIFT, lines, subject=game.id, facts=facts)
    Seat.objects.filter(pk=seat.pk).update(winnings=F("winnings") + amount)
    return {"id": str(game.id), "entry": str(entry.id), "amount": amount}


def undo_gift(write: Write, entry: Entry, game: Game) -> None:
    if not game.is_running:
        raise Conflict(
            "in_result", _("That gift is now part of the game's result. Correct the result instead.")
        )
    seat = Seat.objects.filter(game=game, slot=entry.facts["slots"]["winner"])
    seat.update(winnings=F("winnings") - entry.facts["amount"])


def gifts_paid(game: Game) -> list[Entry]:
    gifts = Entry.objects.filter(subject=game.id, kind=EntryKind.GIFT, reversal=None)
    return sorted(gifts, key=lambda gift: gift.number)


def gifts_by_slot(gifts: Sequence[Entry]) -> Counter[int]:
    paid: Counter[int] = Counter()
    for gift in gifts:
        paid[gift.facts["slots"]["winner"]] += gift.facts["amount"]
    return paid


def yakuman_of(gift: Entry, seats: Sequence[Seat]) -> Yakuman:
    position_of = {seat.slot: position for position, seat in enumerate(seats)}
    parts = {part: position_of[slot] for part, slot in gift.facts["slots"].items()}
    return Yakuman(parts["winner"], parts.get("from"), parts.get("liable"), gift.facts.get("counted", False))


def including_paid(outcome: Outcome, gifts: Sequence[Entry], seats: Sequence[Seat]) -> Outcome:
    """Add the yakuman whose gifts were already paid, unless the outcome lists them."""
    listed = list(outcome.yakuman)
    unmatched = []
    for paid in (yakuman_of(gift, seats) for gift in gifts):
        if paid in listed:
            listed.remove(paid)
        else:
            unmatched.append(paid)
    missing = []
    for paid in unmatched:
        if restated := next((yakuman for yakuman in listed if yakuman.winner == paid.winner), None):
            listed.remove(restated)
        else:
            missing.append(paid)
    return replace(outcome, yakuman=(*outcome.yakuman, *missing))
