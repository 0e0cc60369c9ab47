"""The headline figures, each beside what it is compared with."""

from dataclasses import dataclass
from typing import Literal

from django.utils.html import format_html
from django.utils.translation import gettext as _

from parlor.office.reports.filters import entries_link, link
from parlor.office.reports.listings import percent
from parlor.wording.money import big_money, money, signed_money
from parlor.wording.numbers import UNKNOWN, amount, signed
from tables.core.features import Features
from tables.reports.figures import Figures, rounded
from tables.reports.spans import Span

Unit = Literal["count", "money", "signed money", "share"]
# The feature that a tile belongs to. Without it, the tile is shown only if it has a figure.
_FEATURES = {
    **dict.fromkeys(("games", "new_guests", "return_rate"), "games"),
    "crew_share": "crew",
    "gifts": "stakes",
}


@dataclass(frozen=True)
class Tile:
    """A share is in thousandths. Signed money shows no percentage change, which would mislead."""

    label: str
    value: int | None
    before: int | None
    url: str
    unit: Unit = "count"
    icon: str = ""
    remark: str = ""

    @property
    def text(self) -> str:
        if self.unit in ("count", "share"):
            return self._written(self.value)
        is_over = self.unit == "signed money" and (self.value or 0) > 0
        return format_html("{}{}", "+" * is_over, big_money(self.value))

    @property
    def before_text(self) -> str:
        """Empty where there was nothing, since a comparison with zero says nothing."""
        return self._written(self.before) if self.before else ""

    @property
    def change(self) -> str:
        """Written with + and −, not arrows, since ▲ means minus in Japanese accounts."""
        if self.value is None or not self.before or self.before < 0 or self.unit == "signed money":
            return ""
        if self.unit == "share":
            return f"{percent(self.value - self.before):+}pt".replace("-", "−")
        return f"{signed(rounded(100 * (self.value - self.before), self.before))}%"

    @property
    def is_up(self) -> bool:
        return (self.value or 0) >= (self.before or 0)

    def _written(self, value: int | None) -> str:
        if value is None:
            return UNKNOWN
        if self.unit == "share":
            return f"{percent(value)}%"
        return {"count": amount, "money": money, "signed money": signed_money}[self.unit](value)


def tiles_of(span: Span, now: Figures, before: Figures, *, shared_by: int = 1) -> dict[str, Tile]:
    """`before` may be the total of `shared_by` days, and is then shown as their mean."""

    def total(name: str, label: str, url: str, unit: Unit, icon: str, remark: str = "") -> Tile:
        earlier = rounded(getattr(before, name), shared_by) if before.days else None
        return Tile(label, getattr(now, name), earlier, url, unit, icon, remark)

    def ratio(name: str, label: str, url: str, unit: Unit, icon: str, remark: str = "") -> Tile:
        return Tile(label, getattr(now, name), getattr(before, name), url, unit, icon, remark)

    def booked(name: str, label: str, icon: str) -> Tile:
        return total(name, label, entries_link(span, name), "money", icon)

    returned = _("%(returned)s of %(new)s") % {"returned": now.returned, "new": now.new_guests}
    days_off = _("On %(off)s of %(days)s days") % {"off": now.days_off, "days": now.days}
    are_all_groups = 0 < now.group_guests == now.guests
    visits = link("report-groups" if are_all_groups else "report-visits", span)
    is_mixed = now.group_guests and not are_all_groups
    in_groups = _("In groups: %(count)s") % {"count": amount(now.group_guests)} if is_mixed else ""
    new, with_crew = link("report-visits", span, only="new"), link("report-games", span, crew="any")
    return {
        "sales": booked("sales", _("Sales"), "chart-column"),
        "games": total("games", _("Games"), link("report-games", span), "count", "dices"),
        "guests": total("guests", _("Guests"), visits, "count", "users", in_groups),
        "spend_per_guest": ratio(
            "spend_per_guest", _("Spend per guest"), entries_link(span, "guest_sales"), "money", "wallet"
        ),
        "new_guests": total("new_guests", _("New guests"), new, "count", "user-plus"),
        "return_rate": ratio("return_rate", _("New guests who came back"), new, "share", "repeat", returned),
        "table_use": ratio(
            "table_use", _("Table use"), link("report-table-use", span), "share", "layout-grid"
        ),
        "crew_share": ratio("crew_share", _("Crew's share of seats"), with_crew, "share", "armchair"),
        "discounts": booked("discounts", _("Discount"), "badge-percent"),
        "gifts": booked("gifts", _("Yakuman gifts"), "gift"),
        "paid_out": booked("paid_out", _("Paid out"), "hand-coins"),
        "variance": total(
            "variance", _("Over or short"), entries_link(span, "variance"), "signed money", "scale", days_off
        ),
    }


def fitting(tiles: dict[str, Tile], features: Features) -> dict[str, Tile]:
    """The tiles that mean something in this kind of shop."""
    return {
        name: tile
        for name, tile in tiles.items()
        if name not in _FEATURES or getattr(features, _FEATURES[name]) or tile.value
    }
