"""A tariff's prices. They are for the table or for one person, as `per` says, and include tax."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from functools import lru_cache

import jpholiday

DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun", "holiday")
MINUTES_IN_DAY = 24 * 60


class Per(StrEnum):
    TABLE = "table"
    PERSON = "person"


@dataclass(frozen=True)
class Band:
    """From `start` up to `end`, in minutes after midnight. Without `days`, it holds on every day."""

    start: int
    end: int
    per_hour: int
    days: tuple[str, ...] = ()

    def holds(self, local: datetime) -> bool:
        """The day is the moment's own, so the small hours after a Friday night are Saturday's."""
        minute = local.hour * 60 + local.minute
        if self.start < self.end:
            is_in_hours = self.start <= minute < self.end
        else:
            is_in_hours = minute >= self.start or minute < self.end
        return is_in_hours and (not self.days or not _names_of(local.date()).isdisjoint(self.days))


@dataclass(frozen=True)
class Pack:
    minutes: int
    price: int


@dataclass(frozen=True)
class PriceClass:
    """`off_per_hour` lowers every hourly price, and `percent_off` the whole charge, packs included."""

    name: str
    off_per_hour: int = 0
    percent_off: int = 0


@dataclass(frozen=True)
class Terms:
    per: Per
    unit_minutes: int
    per_hour: int
    bands: tuple[Band, ...] = ()
    packs: tuple[Pack, ...] = ()
    cap: int | None = None
    minimum: int = 0
    grace_minutes: int = 0
    classes: tuple[PriceClass, ...] = ()

    def per_hour_at(self, local: datetime) -> int:
        return next((band.per_hour for band in self.bands if band.holds(local)), self.per_hour)

    def class_named(self, name: str) -> PriceClass | None:
        return next((price_class for price_class in self.classes if price_class.name == name), None)


@lru_cache(maxsize=1024)
def _names_of(day: date) -> frozenset[str]:
    """A holiday is still its weekday too."""
    weekday = DAYS[day.weekday()]
    return frozenset((weekday, "holiday") if jpholiday.is_holiday(day) else (weekday,))
