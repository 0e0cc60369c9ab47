"""What the board's strip asks staff to see to, most pressing first. Calls come before all of these."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from parlor.desk.events.board import event_needs
from parlor.desk.needs import Need
from parlor.wording.money import money
from tables.board.reading import Floor
from tables.goods.stock import low_stocks
from tables.houses.profiles import token_names
from tables.models import House
from tables.sales.tabs import OpenTab, open_tabs
from tables.stock.levels import low_stock

# More than this many of a kind become one item, so that they cannot push the others out of sight.
MOST_BILLS = 3
_URGENCY = {"trouble": 0, "warning": 1, "info": 2}


def needs_of(house: House, floor: Floor, from_bookings: list[Need]) -> list[Need]:
    needs = [
        *_bookings(floor),
        *from_bookings,
        *event_needs(house, floor),
        *_bills(floor, open_tabs(house)),
        *_short_tables(floor),
        *_stock(house),
    ]
    return sorted(needs, key=lambda need: _URGENCY[need.tone])


def _bookings(floor: Floor) -> Iterator[Need]:
    """Groups that are late, and those due at a table that is still in use."""
    seen = set()
    for view in floor.tables:
        if not (booking := view.booking) or booking.id in seen:
            continue
        if view.booking_is_late:
            title = _("Booking is late")
        elif view.booking_is_due and not view.is_free:
            title = _("Clear for a booking")
        else:
            continue
        seen.add(booking.id)
        detail = f"{view.table.name} {localtime(booking.starts_at):%H:%M} {booking.name}"
        url = reverse("rentals:booking", args=[booking.id])
        yield Need(f"due-{booking.id}", "calendar-clock", title, detail, url, "warning")


def _bills(floor: Floor, bills: list[OpenTab]) -> Iterator[Need]:
    """A bill of a guest who is still here is less pressing, since their checkout takes it."""
    here = {id for visit in floor.visits for id in (visit.id, visit.member_id) if id}
    unpaid = pgettext("tab", "Unpaid")
    for is_here in (False, True):
        group = [bill for bill in bills if ((bill.tab.visit_id or bill.tab.member_id) in here) == is_here]
        if len(group) > MOST_BILLS:
            detail = _("%(count)s bills") % {"count": len(group)}
            title = f"{unpaid} {money(sum(bill.total for bill in group))}"
            id, url = "guests-bills" if is_here else "other-bills", reverse("sales:bills")
            yield Need(id, "receipt", title, detail, url, "info" if is_here else "warning", is_page=True)
            continue
        for bill in group:
            title, url = f"{unpaid} {money(bill.total)}", reverse("sales:pay", args=[bill.tab.id])
            yield Need(
                f"pay-{bill.tab.id}", "receipt", title, bill.tab.name, url, "info" if is_here else "warning"
            )


def _short_tables(floor: Floor) -> Iterator[Need]:
    for view in floor.tables:
        if view.game and view.seats_to_fill:
            detail = f"{view.table.name} " + _("%(count)s short") % {"count": view.seats_to_fill}
            url = reverse("desk:table", args=[view.table.id])
            yield Need(f"short-{view.table.id}", "user-minus", _("About to break up"), detail, url, "warning")


def _stock(house: House) -> Iterator[Need]:
    if house.features.stock and (kinds := low_stock(house)):
        names = token_names(house)
        detail = " / ".join(names.get(kind, kind) for kind in kinds)
        yield Need("low-tokens", "coins", _("Running low in the drawer"), detail, reverse("desk:stock"))
    if house.features.goods and (stocks := low_stocks(house)):
        detail = " / ".join(f"{stock.menu_item.name} {stock.on_hand}" for stock in stocks)
        yield Need(
            "low-goods",
            "package",
            _("Goods running low"),
            detail,
            reverse("office:goods-stock"),
            is_page=True,
        )
