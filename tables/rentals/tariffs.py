"""A house's tariffs, and quotes from them."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy
from pydantic import TypeAdapter

from rules.errors import excerpt
from rules.tariffs import DAYS, LATEST_CLOCK, MINUTES_IN_DAY, Band, Bill, PriceClass, Stay, Terms, bill
from tables.core import limits
from tables.core.clock import to_minute
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id, find
from tables.models import House, Rental, Role, Tariff
from tables.sales.tabs import MOST_CHARGES
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved

LONGEST_HOURS = 72
LONGEST = timedelta(hours=LONGEST_HOURS)
MOST_PEOPLE = MOST_CHARGES
MOST_TARIFFS = 200
MOST_ROWS = 24
MOST_PER_HOUR = 100_000

_TERMS = TypeAdapter(Terms)


def tariffs_of(house: House) -> QuerySet[Tariff]:
    return Tariff.objects.filter(house=house, is_retired=False)


def terms_of(row: Tariff | Rental) -> Terms:
    return _TERMS.validate_python(row.terms)


@use_case("add_tariff", pgettext_lazy("audit", "Added a tariff"), topic=Topic.SETTINGS, role=Role.MANAGER)
def add_tariff(write: Write, *, name: str, terms: Terms) -> Saved:
    name, terms = limits.checked_name(name), checked_terms(terms)
    if tariffs_of(write.house).count() >= MOST_TARIFFS:
        raise Conflict(
            "too_many_tariffs", _("A house has at most %(most)s tariffs.") % {"most": MOST_TARIFFS}
        )
    tariff = Tariff.objects.create(
        house=write.house, name=name, terms=asdict(terms), position=write.house.write_count
    )
    write.details = {"name": name, "terms": terms}
    return saved(tariff)


@use_case("edit_tariff", pgettext_lazy("audit", "Changed a tariff"), topic=Topic.SETTINGS, role=Role.MANAGER)
def edit_tariff(write: Write, *, tariff_id: Id, name: str, terms: Terms) -> Saved:
    tariff = find(tariffs_of(write.house), tariff_id)
    name, terms = limits.checked_name(name), checked_terms(terms)
    write.details = {"name": [tariff.name, name], "terms": [tariff.terms, terms]}
    tariff.name, tariff.terms = name, asdict(terms)
    tariff.save(update_fields=["name", "terms"])
    return saved(tariff)


@use_case(
    "retire_tariff", pgettext_lazy("audit", "Retired a tariff"), topic=Topic.SETTINGS, role=Role.MANAGER
)
def retire_tariff(write: Write, *, tariff_id: Id) -> Saved:
    tariff = find(tariffs_of(write.house), tariff_id)
    tariff.is_retired = True
    tariff.save(update_fields=["is_retired"])
    write.details = {"name": tariff.name}
    return saved(tariff)


def quote(
    house: House, terms: Terms, start: datetime, end: datetime, people: int, price_class: str = ""
) -> Bill:
    start, end = to_minute(start), to_minute(end)
    require_length(start, end, "end")
    limits.checked_number(people, "people", most=MOST_PEOPLE)
    stay = Stay(((start, end),), checked_class(terms, price_class))
    return bill(terms, stay.spans, [stay] * people, house.zone)


def require_length(start: datetime, end: datetime, field: str) -> None:
    length = end.astimezone(UTC) - start.astimezone(UTC)
    if length < timedelta():
        raise BadInput("end_before_start", _("The end cannot be before the start."), field)
    if length > LONGEST:
        message = _("A rental lasts at most %(hours)s hours. Check the date and time.")
        raise BadInput("too_long", message % {"hours": LONGEST_HOURS}, field)


def checked_class(terms: Terms, name: str) -> str:
    if name and terms.class_named(name) is None:
        message = _("This tariff has no class called “%(name)s”.") % {"name": excerpt(name)}
        raise BadInput("unknown_class", message, "price_class")
    return name


def checked_terms(terms: Terms) -> Terms:
    """Validate a tariff. An error in a list names its row, as in `bands.0.to`."""
    limits.checked_number(terms.unit_minutes, "unit_minutes", most=MINUTES_IN_DAY)
    limits.checked_sum(terms.per_hour, "per_hour", least=0, most=MOST_PER_HOUR)
    limits.checked_sum(terms.minimum, "minimum", least=0)
    if limits.checked_number(terms.grace_minutes, "grace_minutes", least=0) >= terms.unit_minutes:
        raise BadInput("grace_too_long", _("The grace must be shorter than a unit."), "grace_minutes")
    if terms.cap is not None and limits.checked_sum(terms.cap, "cap") < terms.minimum:
        raise BadInput("cap_below_minimum", _("The cap cannot be below the minimum charge."), "cap")
    for field in ("bands", "packs", "classes"):
        if len(getattr(terms, field)) > MOST_ROWS:
            raise BadInput(
                "too_many", _("A tariff has at most %(most)s of these.") % {"most": MOST_ROWS}, field
            )
    bands = tuple(_checked_band(band, f"bands.{index}") for index, band in enumerate(terms.bands))
    for index, pack in enumerate(terms.packs):
        limits.checked_number(pack.minutes, f"packs.{index}.minutes", most=LONGEST_HOURS * 60)
        limits.checked_sum(pack.price, f"packs.{index}.price", least=0)
    return replace(terms, bands=bands, classes=_checked_classes(terms.classes))


def _checked_band(band: Band, at: str) -> Band:
    limits.checked_number(band.start, f"{at}.from", least=0, most=LATEST_CLOCK)
    limits.checked_number(band.end, f"{at}.to", least=0, most=LATEST_CLOCK)
    limits.checked_sum(band.per_hour, f"{at}.per_hour", least=0, most=MOST_PER_HOUR)
    if band.end <= MINUTES_IN_DAY <= band.start:
        # 25:00 to 5:00 ends in the night that it began in.
        band = replace(band, end=band.end % MINUTES_IN_DAY + MINUTES_IN_DAY)
    if band.start and band.start == band.end:
        message = _("A band cannot end at the time it begins. For a whole day, use 0:00 to 24:00.")
        raise BadInput("empty_band", message, f"{at}.to")
    if band.start >= MINUTES_IN_DAY and not band.start < band.end <= LATEST_CLOCK:
        message = _("A band that begins at 24:00 or later must end after that, and by 36:00.")
        raise BadInput("bad_night", message, f"{at}.to")
    if band.end - band.start > MINUTES_IN_DAY:
        raise BadInput("band_too_long", _("A band lasts at most 24 hours."), f"{at}.to")
    if not set(band.days) <= set(DAYS):
        message = _("A band's days are among: %(days)s.") % {"days": ", ".join(DAYS)}
        raise BadInput("unknown_day", message, f"{at}.days")
    return band


def _checked_classes(classes: Sequence[PriceClass]) -> tuple[PriceClass, ...]:
    checked: dict[str, PriceClass] = {}
    for index, price_class in enumerate(classes):
        at = f"classes.{index}"
        name = limits.checked_name(price_class.name, f"{at}.name")
        if name in checked:
            raise BadInput("class_repeated", _("Two classes cannot share a name."), f"{at}.name")
        limits.checked_sum(price_class.off_per_hour, f"{at}.off_per_hour", least=0, most=MOST_PER_HOUR)
        limits.checked_number(price_class.percent_off, f"{at}.percent_off", least=0, most=100)
        checked[name] = replace(price_class, name=name)
    return tuple(checked.values())
