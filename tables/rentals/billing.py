"""What a rental has cost so far. Rows from `rentals_of` need no further queries."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from functools import cached_property
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from rules.tariffs import Bill, Per, PriceLine, Share, Span, Stay, Terms, bill
from tables.core.clock import to_minute
from tables.models import House, Rental, Renter
from tables.rentals.tariffs import LONGEST, terms_of
from tables.sales.tabs import Charge

PACK_NOTICE = timedelta(minutes=15)


def rentals_of(house: House) -> QuerySet[Rental]:
    rentals = Rental.objects.filter(house=house).select_related("table", "tab", "booking")
    return rentals.prefetch_related("renters", "pauses")


def renter_name(renter: Renter) -> str:
    return renter.name or _("Person %(number)s") % {"number": renter.number}


def describe_length(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    if hours and rest:
        return _("%(hours)s h %(minutes)02d min") % {"hours": hours, "minutes": rest}
    return _("%(hours)s h") % {"hours": hours} if hours else _("%(minutes)s min") % {"minutes": rest}


def whole_minutes(length: timedelta) -> int:
    return length // timedelta(minutes=1)


@dataclass
class Meter:
    """A rental's time and charge at `now`, or at its end. A forgotten rental stops counting at `LONGEST`."""

    rental: Rental
    now: datetime
    zone: ZoneInfo

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.rental)

    @property
    def since(self) -> datetime:
        return self._counted(self.rental.started_at)

    @property
    def until(self) -> datetime:
        return self.rental.ended_at or max(self.since, min(to_minute(self.now), self.since + LONGEST))

    @property
    def is_running(self) -> bool:
        return self.rental.state == Rental.State.RUNNING

    @property
    def is_forgotten(self) -> bool:
        return self.is_running and to_minute(self.now) - self.since > LONGEST

    @property
    def is_ahead_of_clock(self) -> bool:
        return self.is_running and self.now < self.since

    @property
    def is_paused(self) -> bool:
        return self.is_running and any(pause.ended_at is None for pause in self.rental.pauses.all())

    @property
    def renters(self) -> list[Renter]:
        return [renter for renter in self.rental.renters.all() if not renter.is_removed]

    @property
    def charged(self) -> list[Renter]:
        """Those who were charged their share on leaving early."""
        return [renter for renter in self.renters if renter.share is not None]

    @property
    def charged_early(self) -> int:
        return sum(renter.share or 0 for renter in self.charged)

    @property
    def present(self) -> list[Renter]:
        return [renter for renter in self.renters if renter.left_at is None]

    @property
    def minutes(self) -> int:
        return whole_minutes(Stay(self._spans()).length)

    @property
    def paused_minutes(self) -> int:
        return whole_minutes(self.until - self.since) - self.minutes

    @property
    def length(self) -> str:
        return describe_length(self.minutes)

    @cached_property
    def tariff_bill(self) -> Bill:
        """The tariff's price for the table, or for each person who has not been charged yet."""
        people = [one for one in self.renters if one.share is None or self.terms.per == Per.TABLE]
        return bill(self.terms, self._spans(), [self.stay_of(one) for one in people], self.zone)

    @cached_property
    def bill(self) -> Bill:
        """The whole charge. It includes the shares of those who left early, as they were charged."""
        shares = iter(self.tariff_bill.shares)
        if self.terms.per == Per.PERSON:
            return Bill(
                tuple(
                    next(shares) if one.share is None else _fixed(self.stay_of(one), one.share)
                    for one in self.renters
                )
            )
        table = next(shares)
        return Bill(
            (table if table.amount >= self.charged_early else _fixed(table.stay, self.charged_early),)
        )

    def stay_of(self, renter: Renter) -> Stay:
        return Stay(self._spans(renter.joined_at, renter.left_at), renter.price_class)

    @property
    def payers(self) -> list[Renter | None]:
        """Who pays each of the bill's shares. None means the whole table."""
        return [None] if self.terms.per == Per.TABLE else [*self.renters]

    @property
    def pack_minutes_left(self) -> int | None:
        """The minutes left in a current payer's pack, once it is within `PACK_NOTICE` of running out."""
        shares = zip(self.payers, self.bill.shares, strict=True)
        lasting = [share.pack_left for payer, share in shares if not (payer and payer.left_at)]
        soon = [left for left in lasting if left and left <= PACK_NOTICE]
        return -whole_minutes(-min(soon)) if soon and self.is_running else None

    def charges(self) -> list[Charge]:
        """The lines of the tab. The table's line leaves out the shares that have lines of their own."""
        if self.terms.per == Per.PERSON:
            shares = zip(self.renters, self.bill.shares, strict=True)
            return [self._charge(share.stay, share.amount, one.number) for one, share in shares]
        table = self.bill.shares[0]
        return [*self.early_charges(), self._charge(table.stay, table.amount - self.charged_early)]

    def early_charges(self) -> list[Charge]:
        """The lines of those who were charged on leaving."""
        has_classes = self.terms.per == Per.PERSON
        stays = {
            one: Stay(self.stay_of(one).spans, one.price_class if has_classes else "") for one in self.charged
        }
        return [self._charge(stay, one.share or 0, one.number) for one, stay in stays.items()]

    def _charge(self, stay: Stay, amount: int, person: int = 0) -> Charge:
        label = f"{self.rental.tariff_name} {stay.price_class}".strip()
        return Charge(label, amount, person=person, minutes=whole_minutes(stay.length))

    def _spans(self, joined_at: datetime | None = None, left_at: datetime | None = None) -> tuple[Span, ...]:
        start = max(self.since, self._counted(joined_at or self.since))
        end = min(self.until, self._counted(left_at or self.until))
        spans = []
        for pause in self.rental.pauses.all():
            spans.append((start, min(end, self._counted(pause.started_at))))
            start = max(start, self._counted(pause.ended_at or end))
        return tuple(span for span in (*spans, (start, end)) if span[0] < span[1])

    def _counted(self, moment: datetime) -> datetime:
        """Drop the seconds, unless version 0.1.0 ended this rental and so charged for them."""
        ended_at = self.rental.ended_at
        return moment if ended_at and ended_at != to_minute(ended_at) else to_minute(moment)


def _fixed(stay: Stay, amount: int) -> Share:
    return Share(stay, (PriceLine("charged", Fraction(amount), {}),), amount)
