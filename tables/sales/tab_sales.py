"""A tab's place on a bill: which parts of it are paid, and the sale that books them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from ledger.models import Entry
from tables.books.payments import Owed
from tables.core.errors import BadInput, Conflict
from tables.core.kinds import CashFlow, EntryKind
from tables.core.records import Id, find
from tables.core.yen import yen
from tables.models import Item, Tab
from tables.models.sales import ItemKind
from tables.sales.discounts import Reduction, discount_tab
from tables.sales.events import Event, tell
from tables.sales.givers import givers_paid_by
from tables.sales.parts import Part, Parts, net_of, sales_legs, stored, unpaid_part
from tables.sales.shares import Shares
from tables.sales.tabs import end_tab, require_open, require_released, tabs_of
from tables.writing.path import Write

# The tag on a member's leg for a payment from their account. Goods left for checkout are tagged as goods.
FROM_ACCOUNT = "bill"


@dataclass(frozen=True)
class TabShare:
    """What is left of a tab, or only an `amount`, a `person`'s share or some `items`.

    `total` is what the payer was told, and `due` what was left of the whole tab. Either refuses a change.
    """

    tab_id: Id
    total: int | None = None
    due: int | None = None
    amount: int | None = None
    person: int | None = None
    items: Mapping[str, int] | None = None
    discount: Reduction | None = None


class TabSale:
    """A share that has been checked and priced. Post its `owed()`, then call `mark_sold`."""

    def __init__(self, write: Write, share: TabShare) -> None:
        self.tab = find(tabs_of(write.house), share.tab_id)
        chosen = sum(part is not None for part in (share.amount, share.person, share.items))
        if chosen > 1:
            message = _("Pay a sum, a person's share or some items: one of them.")
            raise BadInput("two_shares", message, "amount")
        (require_open if chosen else require_released)(self.tab)
        write.require_open_day()
        self.shares = Shares(self.tab)
        _require_unchanged(share.due, self.shares.due)
        if share.discount:
            discount_tab(write, tab_id=self.tab.id, discount=share.discount)
            self.shares = Shares(self.tab)
        if not self.shares.items:
            raise Conflict("empty_tab", _("There is nothing on this bill."))
        self.parts, self.facts = _chosen_parts(self.shares, share)
        self.amount, self.is_last = net_of(self.parts), self.shares.is_all(self.parts)
        _require_unchanged(share.total, self.amount)
        if self.is_last:
            self.parts = self.parts | dict.fromkeys(self.shares.free_items(), Part())

    def owed(self) -> Owed:
        tab, parts = self.tab, self.parts
        discounted = [item for item, part in parts.items() if part.discount]
        reasons = [line for item in discounted for line in item.discount_reason.split("\n")]
        facts = {"tab": tab.id, "amount": self.amount, "parts": stored(parts), **givers_paid_by(parts)}
        return Owed(
            self.amount,
            EntryKind.SALE,
            CashFlow.SALES,
            sales_legs(tab, parts),
            subject=tab.visit_id or tab.id,
            facts=facts | self.facts,
            note=" / ".join(dict.fromkeys(reasons)),
            account_tag=account_tag(tab),
        )

    def mark_sold(self, write: Write, sale: Entry) -> None:
        mark_paid(self.parts, 1)
        if self.is_last:
            self.tab.sale = sale
            end_tab(write, self.tab, Tab.State.PAID)
        for item in self.parts:
            if not unpaid_part(item):
                tell(write, item, Event.PAID, item.paid)


def one_of_several(write: Write, share: TabShare) -> TabSale:
    """A refusal names the tab, or it would seem to be about the whole bill."""
    try:
        return TabSale(write, share)
    except Conflict as refusal:
        name = find(tabs_of(write.house), share.tab_id).name
        raise Conflict(refusal.code, f"{name}: {refusal.message}") from refusal


def mark_paid(parts: Parts, sign: int) -> None:
    for item, part in parts.items():
        item.paid += sign * part.net
        item.discount_paid += sign * part.discount
    Item.objects.bulk_update(parts, ["paid", "discount_paid"])


def account_tag(tab: Tab) -> str:
    return ItemKind.GOODS.value if tab.at_checkout else FROM_ACCOUNT


def _chosen_parts(shares: Shares, share: TabShare) -> tuple[Parts, dict[str, Any]]:
    """The parts, and the facts that say whose share they settle."""
    if share.amount is not None:
        return shares.of_sum(share.amount), {}
    if share.items is not None:
        return shares.of_items(share.items), {}
    if (person := share.person) is not None:
        return shares.owed_by(person), {"people": [person]} if shares.is_settled_by(person) else {}
    # If an earlier payment is undone, its share must not be spread over these people again.
    return shares.unpaid, {"people": shares.waiting} if shares.history.people_paid() else {}


def _require_unchanged(shown: int | None, now: int) -> None:
    if shown not in (None, now):
        message = _("The bill has changed, and is now %(total)s. Check it and take payment again.")
        raise Conflict("total_changed", message % {"total": yen(now)})
