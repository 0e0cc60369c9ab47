"""Entry fees. Each is a line on a bill, so the till takes, discounts and refunds it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core.errors import Conflict
from tables.core.records import Id
from tables.events.lookup import find_entrant
from tables.events.reading import EventView
from tables.models import Entrant, Event, Item, Tab
from tables.models.sales import ItemKind
from tables.sales.events import Event as BillEvent
from tables.sales.events import listen
from tables.sales.paying import Payment, Sale, TabShare, pay_bill
from tables.sales.selling import charge
from tables.sales.tabs import Charge, cancel_tab
from tables.writing.path import Write, use_case


class FeeState(StrEnum):
    NONE = "none"
    DUE = "due"
    PAID = "paid"
    REFUNDED = "refunded"


@dataclass(frozen=True)
class Fee:
    state: FeeState
    due: int = 0
    # The money taken, less refunds.
    kept: int = 0
    tab: Tab | None = None


def fees_of(view: EventView) -> dict[int, Fee]:
    """By entrant's number."""
    lines: dict[UUID | None, list[Item]] = defaultdict(list)
    for item in _lines(list(view.entrants.values())):
        lines[item.source].append(item)
    return {number: _fee(view.event, one, lines[one.id]) for number, one in view.entrants.items()}


@use_case("take_entry_fee", pgettext_lazy("audit", "Billed an entry fee"))
def take_entry_fee(write: Write, *, entrant_id: Id, payments: Sequence[Payment] = ()) -> Sale:
    """Open the entrant's bill, or find the one that is open. With `payments`, also pay it."""
    entrant = find_entrant(write, entrant_id)
    fee = _fee(entrant.event, entrant, list(_lines([entrant])))
    if fee.state == FeeState.PAID:
        raise Conflict("fee_paid", _("%(name)s has already paid the entry fee.") % {"name": entrant.name})
    write.require_open_day()
    if fee.tab and fee.tab.is_open:
        if payments:
            return pay_bill(write, tabs=[TabShare(fee.tab.id)], payments=payments)
        return {"id": str(fee.tab.id), "total": fee.due, "change": 0, "entry": None}
    if not _pays(entrant.event, entrant):
        raise Conflict("no_fee", _("%(name)s has no entry fee to pay.") % {"name": entrant.name})
    line = Charge(entrant.event.name, entrant.event.entry_fee, ItemKind.ENTRY_FEE, source=entrant.id)
    return charge(write, charges=[line], member=entrant.member, payments=payments)


def cancel_open_bills(write: Write, entrants: Sequence[Entrant]) -> None:
    """A bill that has been paid in part stays, since that payment must be undone first."""
    for item in _lines(entrants).filter(tab__state=Tab.State.OPEN):
        if not item.has_payment:
            cancel_tab(write, item.tab)


def _lines(entrants: Sequence[Entrant]) -> QuerySet[Item]:
    items = Item.objects.filter(source__in=[entrant.id for entrant in entrants], cancelled_at=None)
    return items.exclude(tab__state=Tab.State.CANCELLED).select_related("tab").order_by("added_at")


def _pays(event: Event, entrant: Entrant) -> bool:
    is_liable = entrant.is_ranked and not entrant.is_fee_waived and event.state != Event.State.CANCELLED
    return (
        is_liable
        and event.entry_fee > 0
        and entrant.state in (Entrant.State.ENTERED, Entrant.State.WITHDRAWN)
    )


def _fee(event: Event, entrant: Entrant, lines: Sequence[Item]) -> Fee:
    kept = sum(line.kept for line in lines)
    if unpaid := [line for line in lines if line.tab.is_open]:
        return Fee(FeeState.DUE, unpaid[-1].due, kept, unpaid[-1].tab)
    # A line that was discounted to nothing is paid, though no money was kept.
    if standing := [line for line in lines if line.kept or not line.returned]:
        return Fee(FeeState.PAID, 0, kept, standing[-1].tab)
    if lines:
        return Fee(FeeState.REFUNDED, event.entry_fee if _pays(event, entrant) else 0, 0, lines[-1].tab)
    return Fee(FeeState.DUE, event.entry_fee) if _pays(event, entrant) else Fee(FeeState.NONE)


@listen(ItemKind.ENTRY_FEE)
def follow_bill(write: Write, item: Item, event: BillEvent, amount: int) -> None:
    """Refuse to undo a refund once the fee has been billed again."""
    if event != BillEvent.REFUND_UNDONE or item.source is None:
        return
    later = _lines([find_entrant(write, item.source)]).exclude(pk=item.pk)
    if any(line.kept or line.tab.is_open for line in later):
        raise Conflict("fee_paid", _("The entry fee has been billed again since. Undo that first."))
