"""What the house owes for unused tickets, and how that stands against the Payment Services Act's limit."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Sum

from ledger.accounts import Kind
from ledger.models import Account, Leg
from rules.plans import last_day
from tables.core.records import by_id
from tables.models import Day, Holding, House
from tables.prices.plans import EXEMPT_MONTHS

# An issuer with more than this unused on a base date, in all its houses, must notify and deposit half.
LIMIT = 10_000_000
BASE_DATES = ((3, 31), (9, 30))


@dataclass(frozen=True)
class Book:
    holding: Holding
    unused: int

    @property
    def is_regulated(self) -> bool:
        return _is_regulated(self.holding.starts_on, self.holding.ends_on)


@dataclass(frozen=True)
class Standing:
    """One house's unused tickets. The last two figures count only books that are not exempt."""

    house: House
    unused: int
    regulated: int
    on_base_date: int


def base_dates(today: datetime.date) -> tuple[datetime.date, datetime.date]:
    """The last base date that has passed, and the next, which may be today."""
    dates = [datetime.date(today.year + years, *day) for years in (-1, 0, 1) for day in BASE_DATES]
    return max(date for date in dates if date < today), min(date for date in dates if date >= today)


def books_owed(house: House, on: datetime.date | None = None) -> list[Book]:
    """From the ledger, now or at the end of a business date. The soonest to expire come first."""
    accounts = list(Account.objects.filter(book_id=house.book_id, kind=Kind.PREPAID))
    legs = Leg.objects.filter(account__in=accounts)
    if on:
        legs = legs.filter(period_id__in=Day.objects.filter(house=house, date__lte=on).values("period"))
    sums = legs.order_by().values_list("payer").annotate(sum=Sum("amount")).exclude(sum=0)
    unused = {UUID(payer): -amount for payer, amount in sums}
    holdings = by_id(Holding.objects.select_related("member"), house, unused).values()
    return [Book(one, unused[one.id]) for one in sorted(holdings, key=lambda one: (one.ends_on, one.number))]


def standing_of(house: House, base_date: datetime.date) -> Standing:
    books = books_owed(house)
    # A book that had expired is not counted, even if the house had not opened since to book that.
    then = [book for book in books_owed(house, base_date) if book.holding.ends_on >= base_date]
    return Standing(
        house,
        sum(book.unused for book in books),
        *(sum(book.unused for book in some if book.is_regulated) for some in (books, then)),
    )


def regulated_now(houses: Sequence[UUID]) -> int:
    """What counts towards the limit in these houses, in one query whose cost does not grow with history."""
    books = Holding.objects.filter(house__in=houses, state=Holding.State.ACTIVE, owed__gt=0).order_by()
    sums = books.values_list("starts_on", "ends_on").annotate(Sum("owed"))
    return sum(owed for starts_on, ends_on, owed in sums if _is_regulated(starts_on, ends_on))


def _is_regulated(issued: datetime.date, ends_on: datetime.date) -> bool:
    return ends_on > last_day(issued, months=EXEMPT_MONTHS, weeks=0)
