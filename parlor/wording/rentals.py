"""Tariffs and their bills, in words."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from parlor.wording.money import money
from parlor.wording.numbers import amount
from rules.tariffs import MINUTES_IN_DAY, Band, Bill, Per, PriceClass, PriceLine, Terms
from tables.core.clock import clock_text
from tables.rentals.billing import describe_length, whole_minutes

LINES = {
    "pack": gettext_lazy("Pack of %(length)s"),
    "units": gettext_lazy("From %(start)s: %(count)s × %(unit)s at %(price)s an hour"),
    "grace": gettext_lazy("Grace: the last %(length)s are free"),
    "cap": gettext_lazy("Capped at %(price)s"),
    "class": gettext_lazy("%(name)s: %(percent)s%% off"),
    "charged": gettext_lazy("As charged on leaving"),
    "minimum": gettext_lazy("Raised to the minimum of %(price)s"),
}
PER = {Per.TABLE: pgettext_lazy("tariff", "Per table"), Per.PERSON: pgettext_lazy("tariff", "Per person")}
DAY_NAMES = {
    "mon": pgettext_lazy("tariff", "Mon"),
    "tue": pgettext_lazy("tariff", "Tue"),
    "wed": pgettext_lazy("tariff", "Wed"),
    "thu": pgettext_lazy("tariff", "Thu"),
    "fri": pgettext_lazy("tariff", "Fri"),
    "sat": pgettext_lazy("tariff", "Sat"),
    "sun": pgettext_lazy("tariff", "Sun"),
    "holiday": pgettext_lazy("tariff", "Holiday"),
}


def describe_exact(value: Fraction) -> str:
    """Format to two decimal places, with an ellipsis if there are more."""
    if value.denominator == 1:
        return amount(value.numerator)
    whole, hundredths = divmod(int(abs(value) * 100), 100)
    more = "" if (value * 100).denominator == 1 else "…"
    return f"{'−' if value < 0 else ''}{whole:,}.{hundredths:02}{more}"


def exact_money(value: Fraction) -> str:
    """An exact sum with its unit."""
    whole = int(abs(value))
    return ("−" if value < 0 else "") + money(whole).replace(amount(whole), describe_exact(abs(value)), 1)


def describe_line(line: PriceLine) -> str:
    words = dict(line.params)
    if "price" in words:
        words["price"] = money(words["price"])
    if "minutes" in words:
        words["length"] = describe_length(words["minutes"])
    if line.code == "units":
        words |= {
            "start": f"{words['start']:%H:%M}",
            "unit": describe_length(words["minutes"] // words["count"]),
        }
    return str(LINES[line.code]) % words


def explain(bill: Bill, names: list[str]) -> dict[str, Any]:
    """The context of desk/rentals/bill.html. People with identical stays are explained together."""
    groups: dict[object, dict[str, Any]] = {}
    for name, share in zip(names, bill.shares, strict=True):
        group = {
            "names": [],
            "price_class": share.stay.price_class,
            "length": describe_length(whole_minutes(share.stay.length)),
            "lines": [(describe_line(line), exact_money(line.amount)) for line in share.lines],
            "each": exact_money(share.exact),
        }
        groups.setdefault((share.stay, share.exact), group)["names"].append(name)
    dropped = exact_money(-bill.dropped) if bill.dropped else ""
    return {"groups": list(groups.values()), "dropped": dropped, "total": bill.total}


def tariff_choice(name: str, terms: Terms) -> str:
    """A tariff's name with its basic price, to choose it by."""
    each = (
        _("%(name)s: %(price)s a table-hour")
        if terms.per == Per.TABLE
        else _("%(name)s: %(price)s a person-hour")
    )
    return each % {"name": name, "price": money(terms.per_hour)}


def in_units(terms: Terms) -> str:
    return _("Charged in units of %(unit)s") % {"unit": describe_length(terms.unit_minutes)}


def describe_terms(terms: Terms) -> Iterator[str]:
    yield _("%(per)s: %(price)s an hour, in units of %(unit)s") % {
        "per": PER[terms.per],
        "price": money(terms.per_hour),
        "unit": describe_length(terms.unit_minutes),
    }
    yield from (_describe_band(band) for band in terms.bands)
    for pack in terms.packs:
        yield _("Pack of %(length)s: %(price)s") % {
            "length": describe_length(pack.minutes),
            "price": money(pack.price),
        }
    if terms.minimum:
        yield _("Minimum charge: %(price)s") % {"price": money(terms.minimum)}
    if terms.cap:
        yield _("Never more than %(price)s") % {"price": money(terms.cap)}
    if terms.grace_minutes:
        yield _("Running over by up to %(length)s is free") % {"length": describe_length(terms.grace_minutes)}
    for price_class in terms.classes:
        yield from _describe_class(price_class)


def _describe_band(band: Band) -> str:
    days = "・".join(str(name) for day, name in DAY_NAMES.items() if day in band.days)
    # On listed days, “Fri 22:00–5:00” would be read as Friday night, which it is not.
    hours = band.hours if band.days else [(band.start, band.end or MINUTES_IN_DAY)]
    spans = "・".join(f"{clock_text(start)}–{clock_text(end)}" for start, end in hours)
    when = f"{days} {spans}".strip()
    return _("%(when)s: %(price)s an hour") % {"when": when, "price": money(band.per_hour)}


def _describe_class(price_class: PriceClass) -> Iterator[str]:
    if price_class.off_per_hour:
        words = {"name": price_class.name, "price": money(price_class.off_per_hour)}
        yield _("%(name)s: %(price)s less an hour") % words
    if price_class.percent_off:
        yield str(LINES["class"]) % {"name": price_class.name, "percent": price_class.percent_off}
