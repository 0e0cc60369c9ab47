"""Selling or upgrading a plan during a visit, and taking one back."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.models import Entry
from tables.core.errors import Conflict
from tables.core.kinds import EntryKind
from tables.core.records import Id, one_or_none
from tables.core.yen import yen
from tables.floor.visits import present_guest
from tables.games.covering import played_seats, reprice_games
from tables.models import Admission, Holding, Item, Seat, Tab, Visit
from tables.models.sales import ItemKind
from tables.plans.admitting import Admitted, Wanted, admit_visit
from tables.plans.holdings import STANDING
from tables.plans.hourly import billed_time
from tables.sales.events import Event, listen
from tables.sales.paying import Payment
from tables.sales.tabs import cancel_tab
from tables.writing.path import Write, use_case
from tables.writing.results import Posted


class PlanTaken(Posted, Admitted):
    """`fees_back` is what the games already played had cost, now credited to the guest's account."""

    fees_back: int


@use_case("admit", pgettext_lazy("audit", "Put a guest on a plan"))
def admit(
    write: Write,
    *,
    visit_id: Id,
    plan_id: Id | None = None,
    holding_id: Id | None = None,
    payments: Sequence[Payment] = (),
    on_bill: bool = False,
    cover_played: bool = False,
) -> PlanTaken:
    """Put a guest on a plan from the game now being played, or from their first with `cover_played`.

    A day plan that is dearer than the one they have is an upgrade, and costs the difference.
    """
    wanted = Wanted(plan_id, holding_id, payments=payments, on_bill=on_bill)
    return take_plan(write, present_guest(write, visit_id), wanted, cover_played=cover_played)


def take_plan(
    write: Write, visit: Visit, wanted: Wanted, *, cover_played: bool = False, may_upgrade: bool = True
) -> PlanTaken:
    write.require_open_day()
    since = _first_game_start(visit) if cover_played else write.now
    running = Seat.objects.filter(payer=visit, is_running=True).values_list("game__started_at", flat=True)
    admission, admitted = admit_visit(
        write, visit, wanted, since=since, may_upgrade=may_upgrade, playing_since=min(running, default=None)
    )
    fees_back = -reprice_games(write, admission)
    # Undo reverses this entry, which takes the sale and the covered games with it.
    write.entry = admission.entry
    write.details = {"name": admission.name, "amount": admitted["price"]}
    return {"id": str(visit.id), "entry": str(admission.entry_id), **admitted, "fees_back": fees_back}


def made_with(entry: Entry) -> list[Entry]:
    """The entries that stand only with this one, to be reversed before it."""
    standing = Entry.objects.filter(reversal=None).order_by("-number")
    if entry.kind == EntryKind.CHECK_IN:
        plans = Q(subject=entry.subject, kind=EntryKind.ADMISSION)
        return list(standing.filter(plans | Q(pk=entry.facts.get("repayment"))))
    if entry.kind == EntryKind.ADMISSION and (tab_id := Admission.objects.get(entry=entry).tab_id):
        sales = standing.filter(subject=entry.subject, kind=EntryKind.SALE)
        return [sale for sale in sales if sale.facts["tab"] == str(tab_id)]
    return []


def undo_admission(write: Write, entry: Entry, visit: Visit) -> None:
    admission = Admission.objects.get(entry=entry)
    bills = [item.tab for item in billed_time(admission)] if admission.is_hourly else [admission.tab]
    if admission.is_hourly and any(tab and not tab.is_open for tab in bills):
        raise Conflict(
            "paid_at_checkout", _("The guest has paid for this at their checkout. Refund it instead.")
        )
    _cancel(write, admission)
    for tab in bills:
        if tab and tab.state == Tab.State.OPEN:
            cancel_tab(write, tab)


@listen(ItemKind.ADMISSION, ItemKind.PASS)
def follow_bill(write: Write, item: Item, event: Event, amount: int) -> None:
    admission = one_or_none(Admission.objects.filter(pk=item.source)) if item.source else None
    if admission is None or admission.is_hourly:
        return
    if event == Event.CANCELLED:
        _cancel(write, admission)
    elif item.net - item.returned < sum(one.discount for one in admission.coupons.filter(is_cancelled=False)):
        # The guest would be paid for coming.
        raise _has_coupon()
    elif event in (Event.REFUNDED, Event.REFUND_UNDONE):
        if not item.kept:
            _require_not_followed(admission)
        # The games that began before a refund stay covered.
        admission.refunded_at = None if item.kept else write.now
        admission.save(update_fields=["refunded_at"])


def _first_game_start(visit: Visit) -> datetime:
    """A game entered from paper may have begun before the check-in was recorded."""
    return min([visit.arrived_at, *(seat.game.started_at for seat in played_seats(visit))])


def _cancel(write: Write, admission: Admission) -> None:
    if admission.is_cancelled:
        return
    _require_not_followed(admission)
    if admission.coupons.filter(is_cancelled=False).exists():
        raise _has_coupon()
    book = admission.holding
    if book and book.is_tickets and admission.follows_id is None:
        if book.state not in STANDING:
            raise Conflict("holding_ended", _("That ticket book has since expired or been refunded."))
        book.left += 1
        book.owed += admission.price if book.state == Holding.State.ACTIVE else 0
        book.save(update_fields=["left", "owed"])
    admission.is_cancelled = True
    admission.save(update_fields=["is_cancelled"])
    if fees := reprice_games(write, admission):
        message = _("Without %(plan)s, %(name)s owes %(amount)s in game fees. It goes on their account.")
        write.warn(message % {"plan": admission.name, "name": admission.visit.name, "amount": yen(fees)})


def _require_not_followed(admission: Admission) -> None:
    """Each return visit follows the one before, so the whole chain is looked at."""
    standing = Admission.objects.filter(is_cancelled=False, refunded_at=None).select_related("visit")
    chain = [admission]
    while chain := list(standing.filter(follows__in=chain)):
        if any(one.visit_id == admission.visit_id or one.visit.left_at is None for one in chain):
            raise Conflict(
                "plan_followed", _("This plan has been upgraded or used again since. Undo that first.")
            )


def _has_coupon() -> Conflict:
    return Conflict("plan_has_coupon", _("A coupon has been taken off this plan. Undo that first."))
