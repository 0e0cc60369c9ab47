"""Tabs: open bills. These functions run inside another use case's `Write`.

A rental opens its tab `held`, so that goods can be sold to it and only parts of it paid. It calls
`set_charges` when someone leaves and at the end, then `hold_tab(write, tab, held=False)`.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

from django.db.models import Max, Q, QuerySet
from django.utils.translation import gettext as _

from tables.books.undo_window import require_undo_or_manager
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.yen import yen
from tables.goods.stock import return_to_stock, take_from_stock
from tables.models import House, Item, Member, Renter, Tab, Visit
from tables.models.sales import ItemKind, tab_totals
from tables.prices.tax import rates_now
from tables.sales.events import Event, tell
from tables.sales.history import history_of
from tables.sales.parts import unpaid_part
from tables.writing.path import Write

MOST_PEOPLE = 100
MOST_ITEMS = 1000
MOST_CHARGES = 20
LABEL_LENGTH = 200


@dataclass(frozen=True)
class Charge:
    """One line of the bill and of its receipt. `amount` includes tax, and is never negative.

    `label` is in the house's own words. `person` and `minutes` are worded when the line is shown.
    """

    label: str
    amount: int
    tag: ItemKind = ItemKind.RENTAL
    source: UUID | None = None
    person: int = 0
    minutes: int | None = None


@dataclass(frozen=True)
class OpenTab:
    """`total` is what is still to pay."""

    tab: Tab
    total: int


_UNPAID = (
    Tab.objects.filter(state=Tab.State.OPEN)
    .select_related("visit__member", "member")
    .only(*(column.name for column in Tab._meta.fields), "visit__crew", "visit__member__name", "member__name")
)


def tabs_of(house: House) -> QuerySet[Tab]:
    return Tab.objects.filter(house=house).select_related("visit__member", "member", "ended_by", "sale")


def items_of(tab: Tab) -> QuerySet[Item]:
    return Item.objects.filter(tab=tab, cancelled_at=None)


def open_tabs(house: House, *, held_too: bool = False) -> list[OpenTab]:
    """The tabs that wait to be paid, oldest first, in at most two queries."""
    unpaid = _UNPAID.filter(house=house)
    tabs = sorted((tab for tab in unpaid if held_too or not tab.is_held), key=lambda tab: tab.opened_at)
    sums = tab_totals(tabs, unpaid=True)
    return [OpenTab(tab, sums[tab.id]) for tab in tabs]


def open_tab(
    write: Write,
    *,
    title: str = "",
    people: int = 1,
    visit: Visit | None = None,
    member: Member | None = None,
    held: bool = False,
) -> Tab:
    """Open a tab. `people` is how many ways the desk offers to split it."""
    return Tab.objects.create(
        house=write.house,
        title=limits.checked_text(title, "title", most=LABEL_LENGTH),
        people=limits.checked_number(people, "people", most=MOST_PEOPLE),
        visit=visit,
        member=member,
        is_held=held,
        day=write.require_open_day(),
        opened_at=write.now,
    )


def describe_tab(write: Write, tab: Tab, *, title: str, people: int) -> None:
    tab.title = limits.checked_text(title, "title", most=LABEL_LENGTH)
    tab.people = limits.checked_number(people, "people", most=MOST_PEOPLE)
    tab.save(update_fields=["title", "people"])


def hold_tab(write: Write, tab: Tab, *, held: bool = True) -> None:
    require_open(tab)
    tab.is_held = held
    tab.save(update_fields=["is_held"])
    end_if_paid(write, tab)


def end_if_paid(write: Write, tab: Tab) -> None:
    """End a bill whose part payments cover all that is now on it."""
    if tab.is_held or not tab.is_open or any(map(unpaid_part, items_of(tab))):
        return
    if sales := history_of(tab).sales():
        tab.sale = sales[-1]
        end_tab(write, tab, Tab.State.PAID)


def set_charges(
    write: Write,
    tab: Tab,
    *,
    charges: Sequence[Charge],
    rental_id: UUID | None = None,
    begun: tuple[UUID, datetime] | None = None,
) -> None:
    """Replace one rental's items, at the standard tax rate.

    A line that has had a payment stays, and a higher charge for that person adds a line for the rest.
    `begun` is who started the rental and when. The undo window counts from then, not from the end.
    """
    require_open(tab)
    fixed, tax_rate = Counter(paid_charges(tab, rental_id)), rates_now(write).standard
    stale = [item for item in _rental_items(tab, rental_id) if not item.has_payment]
    added = []
    for charge in charges:
        if charge.person in fixed:
            if (more := charge.amount - fixed.pop(charge.person)) < 0:
                message = _("More than that has been paid for this rental. Undo the payment first.")
                raise Conflict("partly_paid", message)
            if not more:
                continue
            charge = replace(charge, amount=more, minutes=None)
        new = _item_for(replace(charge, source=rental_id), tax_rate)
        # An unchanged line keeps its row, and so its discount.
        if same := next((old for old in stale if _charge_of(old) == _charge_of(new)), None):
            stale.remove(same)
        else:
            added.append(new)
    replaced = Item.objects.filter(pk__in=[item.id for item in stale])
    replaced.update(cancelled_at=write.now, cancelled_by=write.staff)
    _append(tab, added, *(begun or (write.staff.id, write.now)))


def paid_charges(tab: Tab, rental_id: UUID | None) -> dict[int, int]:
    """The rental's charges that have had a payment, before discounts, by person."""
    charges: Counter[int] = Counter()
    for item in _rental_items(tab, rental_id):
        if item.has_payment:
            charges[item.person] += item.amount
    return dict(charges)


def add_charges(write: Write, tab: Tab, charges: Sequence[Charge]) -> list[Item]:
    """Add lines that are not from the menu, at the standard tax rate."""
    require_open(tab)
    tax_rate = rates_now(write).standard
    items = [_item_for(charge, tax_rate) for charge in charges]
    add_goods(write, tab, items)
    return items


def people_of(tab: Tab) -> dict[int, str]:
    """The names of those who share a bill, by number. A name may be empty."""
    renters = Renter.objects.filter(rental__tab=tab, is_removed=False).order_by("number")
    named = dict(renters.values_list("number", "name"))
    return named or dict.fromkeys(range(1, tab.people + 1), "")


def checked_person(tab: Tab, person: int) -> int:
    if person not in people_of(tab):
        raise BadInput("unknown_person", _("That person is not on this bill."), "person")
    return person


def release_person(write: Write, tab: Tab, person: int) -> None:
    """Take a person off the bill. Their rental line is cancelled, and their food becomes shared."""
    require_open(tab)
    theirs = items_of(tab).filter(person=person)
    # Food that was moved to them may have been paid in part by someone else.
    if any(item.has_payment and (item.tag == ItemKind.RENTAL or not item.due) for item in theirs):
        raise Conflict("partly_paid", _("This person has already paid. Undo the payment first."))
    theirs.filter(tag=ItemKind.RENTAL).update(cancelled_at=write.now, cancelled_by=write.staff)
    theirs.update(person=0)


def add_goods(write: Write, tab: Tab, items: Sequence[Item]) -> int:
    """Add goods and return the tab's new total.

    A held tab reserves room for its rental's lines, so that the rental can always end.
    """
    lines = tab.items.exclude(tag=ItemKind.RENTAL, cancelled_at__isnull=False).count()
    if lines + len(items) + (MOST_CHARGES if tab.is_held else 0) > MOST_ITEMS:
        message = _("A bill holds at most %(most)s lines. Start another.") % {"most": f"{MOST_ITEMS:,}"}
        raise BadInput("too_many", message, "items")
    _append(tab, items, write.staff.id, write.now)
    take_from_stock({item: item.quantity for item in items})
    return checked_total(tab, "items")


def checked_total(tab: Tab, field: str) -> int:
    if (total := tab_totals([tab])[tab.id]) > limits.HOUSE_SUM:
        message = _("The bill would come to %(total)s, and the most for one bill is %(most)s.")
        raise BadInput("too_large", message % {"total": yen(total), "most": yen(limits.HOUSE_SUM)}, field)
    return total


def cancel_tab(write: Write, tab: Tab, *, reason: str = "") -> None:
    """Cancel a tab, held or not. After the undo window, this needs a manager."""
    require_open(tab)
    for item in items_of(tab):
        if item.has_payment:
            message = _("Part of this bill has been paid. Undo that payment, or give the rest as a discount.")
            raise Conflict("partly_paid", message)
        require_may_cancel(write, item)
    tab.reason = limits.checked_text(reason, "reason")
    end_tab(write, tab, Tab.State.CANCELLED)


def end_tab(write: Write, tab: Tab, state: Tab.State) -> None:
    tab.state, tab.is_held, tab.day = state, False, write.day
    tab.ended_at, tab.ended_by = write.now, write.staff
    tab.save()
    if state == Tab.State.CANCELLED:
        items = list(items_of(tab))
        return_to_stock({item: item.refundable for item in items})
        for item in items:
            tell(write, item, Event.CANCELLED, item.net)


def require_may_cancel(write: Write, item: Item) -> None:
    require_undo_or_manager(write, item.added_by_id, item.added_at, same_day=True)


def require_open(tab: Tab) -> None:
    if tab.ended_by:
        if tab.state == Tab.State.PAID:
            code, message = "already_paid", _("%(name)s has already taken payment for this.")
        else:
            code, message = "already_cancelled", _("%(name)s has already cancelled this.")
        raise Conflict(code, message % {"name": tab.ended_by.name})


def require_released(tab: Tab) -> None:
    require_open(tab)
    if tab.is_held:
        raise Conflict("tab_is_held", _("This rental is still running. End it first."))


def _rental_items(tab: Tab, rental_id: UUID | None) -> QuerySet[Item]:
    # A line from version 0.1.0 names no rental, and its bill has only one.
    return items_of(tab).filter(Q(source=rental_id) | Q(source=None), tag=ItemKind.RENTAL)


def _item_for(charge: Charge, tax_rate: int) -> Item:
    return Item(
        tag=charge.tag.value,
        label=limits.checked_text(charge.label, "label", most=LABEL_LENGTH, required=True),
        price=limits.checked_sum(charge.amount, "amount", least=0, most=limits.HOUSE_SUM),
        tax_rate=0 if charge.tag == ItemKind.TICKETS else tax_rate,
        source=charge.source,
        person=charge.person,
        minutes=charge.minutes,
    )


def _append(tab: Tab, items: Sequence[Item], author: UUID, at: datetime) -> None:
    last = tab.items.aggregate(last=Max("position", default=0))["last"]
    for position, item in enumerate(items, last + 1):
        item.tab, item.position, item.added_at, item.added_by_id = tab, position, at, author
    Item.objects.bulk_create(items)


def _charge_of(item: Item) -> tuple[str, int, int, int | None, int]:
    return item.label, item.price, item.person, item.minutes, item.tax_rate
