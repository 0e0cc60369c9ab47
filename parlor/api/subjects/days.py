"""Opening, counting and closing a business day."""

import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from pydantic import Field

from parlor.api.reading import key_repeated
from parlor.api.routes import CREATED, Routes
from parlor.api.shapes import Body, Date, Identified, LocalTime, Shape, StrictBool, Tokens, Whole
from parlor.api.views import Call
from rules.inputs import read_integer
from tables import models
from tables.days.closing import close_day, count_drawer
from tables.days.opening import open_day
from tables.days.report import report_of
from tables.records import find

routes = Routes("Days")


class Opening(Body):
    float: Whole
    date: Date | None = Field(None, description="Today unless given. Not ahead, nor before the last day's.")


class Counting(Body):
    tokens: Tokens | None = None
    last_entry: Whole | None = Field(None, description="The report's `last_entry` when counting began.")


class Count(Counting):
    denominations: dict[str, Whole] = Field(max_length=100, examples=[{"10000": 3, "1000": 20}])

    def arguments(self) -> dict[str, Any]:
        counts: dict[int, int] = {}
        for written, count in self.denominations.items():
            if (value := read_integer(written, "denominations")) in counts:
                raise key_repeated(written, "denominations")
            counts[value] = count
        return {**super().arguments(), "denominations": counts}


class Close(Counting):
    cash: Whole
    note: str = ""
    carry_over: StrictBool = Field(False, description="Carry those still here over. Needs a manager.")


class Dated(Identified):
    date: datetime.date


class Day(Dated):
    is_open: bool
    opened_at: LocalTime
    closed_at: LocalTime | None


class CashFigures(Shape):
    expected: int
    counted: int | None
    variance: int | None


class TokenFigures(CashFigures):
    face_value: int
    out: int


class Counted(Identified):
    cash: CashFigures
    tokens: dict[str, TokenFigures]
    net_variance: int | None
    last_entry: int


class Sales(Shape):
    game_fees: int
    top_fees: int
    passes: int
    discounts: int
    total: int
    from_crew: int


class RateFigures(Shape):
    games: int
    sales: int


class CrewFigures(Shape):
    out: int
    games: int
    rebate: int
    repaid: int


class Report(Counted, Dated):
    games: int
    visitors: int
    new_visitors: int
    abandoned: int
    corrections: int
    reversals: int
    sales: Sales
    rates: dict[str, RateFigures]
    discounts: dict[str, int]
    gifts: int
    rebates: int
    bad_debts: int
    earlier_adjustments: int
    cash_flows: dict[str, int]
    tokens_out: int
    guest_balances: int = Field(description="What the house owes on account, less what it is owed.")
    crew: dict[str, CrewFigures] = Field(description="By staff id.")
    carried_over: int = 0


def opened_days(call: Call) -> QuerySet[models.Day]:
    return models.Day.objects.filter(house=call.house, opened_at__isnull=False)


@routes.pages("days/", Day)
def list_days(call: Call) -> object:
    """Business days, newest first"""
    return call.page(opened_days(call).order_by("-number"))


@routes.get("days/<uuid:day_id>/report/", Report)
def get_report(call: Call, day_id: UUID) -> object:
    """A closed day's report, or the open day's so far, with nothing counted"""
    day = find(opened_days(call).select_related("house", "close"), day_id)
    return {"id": day.id, "date": day.date, **report_of(day)}


routes.action("days/", open_day, Opening, Dated, "Open the day with a float", status=CREATED)
routes.action(
    "days/<uuid:day_id>/counts/", count_drawer, Count, Counted, "Count without closing", status=CREATED
)
routes.action("days/<uuid:day_id>/close/", close_day, Close, Report, "Close the day on a count")

urlpatterns = routes.urlpatterns()
