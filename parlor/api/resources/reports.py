"""The office's reports, for managers."""

import datetime
from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from pydantic import AliasPath, Field

from parlor.api.bodies import Body, Date, Identified, Integer, LocalTime, Named, Output, Query
from parlor.api.routes import Handler, Routes
from parlor.api.views import Call
from tables.core import limits
from tables.days.blind import require_sighted
from tables.days.dates import today_in
from tables.models import Role
from tables.reports import people, prepaid
from tables.reports.audit import AuditFilter, audit_rows, search_audit
from tables.reports.discounts import discounts_given
from tables.reports.figures import figures_by_date, figures_of, past_games
from tables.reports.items import sales_by_item
from tables.reports.spans import Span, checked_span, latest_date
from tables.reports.targets import set_sales_targets, targets_of

routes = Routes("Reports")
AUDIT_PAGE = 200


def report(name: str, answer: type[Output], query: type[Query] | None = None) -> Callable[[Handler], object]:
    """Declare a report's route. It is for managers who do not count blind."""

    def add(handle: Handler) -> object:
        @routes.get(f"reports/{name}/", answer, query=query, role=Role.MANAGER)
        @wraps(handle)
        def unless_blind(call: Call, **arguments: Any) -> object:
            require_sighted(call.caller.approver or call.caller.staff)
            return handle(call, **arguments)

        return unless_blind

    return add


class Dates(Query):
    first: Date | None = Field(None, description="One date alone means that day, and none the current month.")
    last: Date | None = None

    def span(self, call: Call) -> Span:
        if only := self.first or self.last:
            return checked_span(only, self.last or only)
        return Span.month_of(latest_date(call.house))


class AuditSearch(Dates):
    topic: AuditFilter = AuditFilter.NOTABLE
    amount: Integer | None = None
    person: str = Field("", max_length=60)
    before: Integer | None = Field(None, description="The `next_before` of the last answer.")


class Absence(Query):
    absent: Integer = people.ABSENT_DAYS
    visits: Integer = people.REGULAR_VISITS


class PeriodFigures(Output):
    days: int
    sales: int
    sold: dict[str, int] = Field(description="By kind of sale, before discounts.")
    discounted: dict[str, int]
    sales_by_rate: dict[str, int]
    sales_by_tax: dict[int, int]
    cashless: dict[str, int]
    gifts: int
    rebates: int
    bad_debts: int
    paid_in: int
    paid_out: int
    variance: int
    adjustments: int = Field(description="Stock-takes between days, and mends to earlier days' counts.")
    tokens_written_off: int = Field(description="Other income.")
    debts_recovered: int = Field(description="Other income.")
    tickets_lapsed: int = Field(description="Other income, untaxed.")
    games: int
    games_by_rate: dict[str, int]
    guests: int = Field(description="Check-ins, and the people in groups that rented a table.")
    group_guests: int
    new_guests: int
    returned: int
    spend_per_guest: int | None
    table_use: int | None = Field(description="In thousandths.")
    crew_share: int | None = Field(description="In thousandths.")


class Summary(Output):
    first: datetime.date
    last: datetime.date
    figures: PeriodFigures
    imported_games: int


class ReportDates(Output):
    dates: dict[datetime.date, PeriodFigures]


class CrewLine(Output):
    staff: Named
    games: int
    out: int
    rebate: int
    repaid: int
    owes: int


class CrewReport(Output):
    crew: list[CrewLine]


class SoldItem(Output):
    id: UUID | None = Field(description="Of a menu item or a plan. A tariff goes by its name alone.")
    name: str


class ItemLine(Output):
    item: SoldItem
    group: str = Field(validation_alias=AliasPath("item", "group"))
    sold: int
    returned: int
    gross: int = Field(description="Before discounts and refunds.")
    discounts: int
    refunds: int
    sales: int


class ItemReport(Output):
    items: list[ItemLine]


class DiscountLine(Output):
    staff: Named
    amounts: dict[str, int] = Field(description="By kind of discount.")
    total: int


class DiscountReport(Output):
    people: list[DiscountLine]


class PrepaidLine(Output):
    id: UUID = Field(validation_alias=AliasPath("holding", "id"))
    member: Named = Field(validation_alias=AliasPath("holding", "member"))
    left: int = Field(validation_alias=AliasPath("holding", "left"))
    ends_on: datetime.date = Field(validation_alias=AliasPath("holding", "ends_on"))
    unused: int
    is_regulated: bool = Field(description="It lasts over six months.")


class PrepaidReport(Output):
    unused: int
    regulated: int = Field(description="The part in books that last over six months.")
    base_date: datetime.date = Field(description="The last 31 March or 30 September.")
    on_base_date: int = Field(description="`regulated` on that date. The law adds up all an issuer's houses.")
    books: list[PrepaidLine]


class BalanceLine(Output):
    member: Named
    amount: int = Field(description="Negative for a debt.")


class BalanceReport(Output):
    deposits: int
    debts: int
    tokens_out: int
    by_crew: int
    prepaid: int
    members: list[BalanceLine]


class LapsedLine(Output):
    member: Named
    visits: int
    last_date: datetime.date
    days_away: int
    usual_gap: int


class LapsedReport(Output):
    members: list[LapsedLine]


class AuditReportLine(Output):
    number: int = Field(validation_alias=AliasPath("line", "number"))
    at: LocalTime = Field(validation_alias=AliasPath("line", "at"))
    action: str = Field(validation_alias=AliasPath("line", "action"))
    label: str
    about: str
    amount: int | None
    note: str
    actor: Named = Field(validation_alias=AliasPath("line", "actor"))
    approver: Named | None = Field(validation_alias=AliasPath("line", "approver"))
    entry_id: UUID | None = Field(validation_alias=AliasPath("line", "entry_id"))


class AuditReport(Output):
    lines: list[AuditReportLine]
    next_before: int | None


class NewSalesTargets(Body):
    weekday: Integer | None = None
    weekend: Integer | None = Field(None, description="For Saturdays, Sundays and public holidays.")
    month: Integer | None = None


class SalesTargets(Output):
    weekday: int | None
    weekend: int | None
    month: int | None


@routes.get("sales-targets/", SalesTargets, role=Role.MANAGER)
def read_sales_targets(call: Call) -> object:
    """The sales that the house aims for"""
    return targets_of(call.house)


routes.action(
    "sales-targets/", set_sales_targets, NewSalesTargets, Identified, "Set the targets", method="put"
)


@report("summary", Summary, Dates)
def report_summary(call: Call, query: Dates) -> object:
    """The dashboard's figures for a span of business dates"""
    span = query.span(call)
    imported = past_games(call.house, span).count()
    return {**vars(span), "figures": figures_of(call.house, span), "imported_games": imported}


@report("dates", ReportDates, Dates)
def report_dates(call: Call, query: Dates) -> object:
    """The same figures for each date on which the house opened or booked money"""
    return {"dates": figures_by_date(call.house, query.span(call))}


@report("crew", CrewReport, Dates)
def report_crew(call: Call, query: Dates) -> object:
    """The crew's games, アウト and rebates"""
    return {"crew": people.crew_rows(call.house, query.span(call))}


@report("items", ItemReport, Dates)
def report_items(call: Call, query: Dates) -> object:
    """Sales by menu item, the best seller first"""
    return {"items": sales_by_item(call.house, query.span(call))}


@report("discounts", DiscountReport, Dates)
def report_discounts(call: Call, query: Dates) -> object:
    """Discounts, by who recorded them"""
    return {"people": discounts_given(call.house, query.span(call))}


@report("prepaid", PrepaidReport)
def report_prepaid(call: Call) -> object:
    """What the house owes for unused tickets, book by book"""
    base_date, _coming = prepaid.base_dates(today_in(call.house))
    standing = prepaid.standing_of(call.house, base_date)
    sums = {name: getattr(standing, name) for name in ("unused", "regulated", "on_base_date")}
    return {**sums, "base_date": base_date, "books": prepaid.books_owed(call.house)}


@report("balances", BalanceReport)
def report_balances(call: Call) -> object:
    """What the house owes and is owed now"""
    return {**vars(people.owed_now(call.house)), "members": people.member_balances(call.house)}


@report("lapsed", LapsedReport, Absence)
def report_lapsed(call: Call, query: Absence) -> object:
    """Regulars who have stopped coming"""
    for name, value in query.given().items():
        limits.checked_number(value, name, most=people.LOOK_BACK.days)
    return {"members": people.lapsed_regulars(call.house, **query.given())}


@report("audit", AuditReport, AuditSearch)
def report_audit(call: Call, query: AuditSearch) -> object:
    """The audit trail, newest first, 200 lines at a time"""
    found = search_audit(
        call.house, query.span(call), topic=query.topic, amount=query.amount, person=query.person
    )
    if query.before is not None:
        found = found.filter(number__lt=query.before)
    lines = list(found[: AUDIT_PAGE + 1])
    shown = audit_rows(call.house, lines[:AUDIT_PAGE])
    return {"lines": shown, "next_before": shown[-1].line.number if len(lines) > AUDIT_PAGE else None}


urlpatterns = routes.urlpatterns()
