"""Which part of a bill one payment covers: all that is left, a sum, some items, or one person's share."""

from collections.abc import Mapping
from functools import cached_property
from uuid import UUID

from django.utils.translation import gettext as _

from rules.receipts import even_shares
from tables.books.people import author_name
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.yen import yen
from tables.models import Item, Renter, Tab
from tables.models.sales import ItemKind
from tables.sales.history import history_of
from tables.sales.parts import Parts, net_of, spread, unpaid_part
from tables.sales.tabs import checked_person, people_of


class Shares:
    def __init__(self, tab: Tab) -> None:
        self.tab, self.history = tab, history_of(tab)
        self.items = [item for item in self.history.items.values() if item.cancelled_at is None]
        self.unpaid = {item: part for item in self.items if (part := unpaid_part(item))}
        self.due = net_of(self.unpaid)

    @cached_property
    def people(self) -> dict[int, str]:
        return people_of(self.tab)

    @cached_property
    def waiting(self) -> list[int]:
        """The people whose share has not been paid."""
        paid = self.history.people_paid()
        return [person for person in self.people if person not in paid]

    def of_sum(self, amount: int) -> Parts:
        if limits.checked_sum(amount, "amount", most=limits.HOUSE_SUM) > self.due:
            message = _("Only %(due)s is left to pay.") % {"due": yen(self.due)}
            raise BadInput("more_than_due", message, "amount")
        return spread(amount, self.unpaid)

    def of_items(self, quantities: Mapping[str, int]) -> Parts:
        parts = {}
        for item_id, count in quantities.items():
            if (item := self.history.items.get(str(item_id))) not in self.items or item is None:
                raise BadInput("not_on_bill", _("That is not on this bill."), "items")
            if limits.checked_number(count, "items", least=0) > item.unpaid_quantity:
                message = _("%(name)s: that is more than is left to pay.") % {"name": item.label}
                raise Conflict("already_paid", message, "items")
            if count:
                parts[item] = self.unpaid[item].fraction(count, item.unpaid_quantity)
        if not parts:
            raise BadInput("nothing", _("Choose what they pay for."), "items")
        return parts

    def of_person(self, person: int) -> Parts:
        """Their own lines, and an even share of the others among those who have yet to pay."""
        parts = {item: part for item, part in self.unpaid.items() if item.person == person}
        if not self.is_settled_by(person):
            return parts
        pools: dict[tuple[int, ...], Parts] = {}
        for item, part in self.unpaid.items():
            if not item.person:
                pools.setdefault(tuple(self._sharers(item)), {})[item] = part
        for sharers, shared in pools.items():
            if person in sharers:
                parts |= spread(even_shares(net_of(shared), len(sharers))[sharers.index(person)], shared)
        return parts

    def owed_by(self, person: int) -> Parts:
        """Like `of_person`, but refuse a share that has been paid."""
        if parts := self.of_person(checked_person(self.tab, person)):
            return parts
        if theirs := [sale for sale in self.history.sales() if person in sale.facts.get("people", [])]:
            message = _("%(name)s has already taken payment for this.") % {"name": author_name(theirs[-1])}
            raise Conflict("already_paid", message)
        raise Conflict("nothing_due", _("This person has nothing to pay."))

    def is_settled_by(self, person: int) -> bool:
        """Whether their share is final. It is not while they still play."""
        if not self.tab.is_held or person in self._charged:
            return True
        return any(person in people for people in self._ended_tables.values())

    def is_all(self, parts: Parts) -> bool:
        return not self.tab.is_held and all(parts.get(item) == part for item, part in self.unpaid.items())

    def free_items(self) -> list[Item]:
        return [item for item in self.items if not item.amount]

    def _sharers(self, item: Item) -> list[int]:
        """A table's charge falls on its own people, except those who have a rental line of their own."""
        if item.tag != ItemKind.RENTAL:
            return self.waiting
        uncharged = [one for one in self.waiting if one not in self._charged]
        at_table = self._ended_tables.get(item.source, ())
        return [one for one in uncharged if one in at_table] or uncharged or self.waiting

    @cached_property
    def _ended_tables(self) -> dict[UUID | None, set[int]]:
        """The people of each rental whose charge for the whole table is on the bill."""
        ended = {item.source for item in self.items if item.tag == ItemKind.RENTAL and not item.person}
        people: dict[UUID | None, set[int]] = {}
        for rental, number in Renter.objects.filter(rental__in=ended).values_list("rental", "number"):
            people.setdefault(rental, set()).add(number)
        return people

    @cached_property
    def _charged(self) -> set[int]:
        return {item.person for item in self.items if item.tag == ItemKind.RENTAL}
