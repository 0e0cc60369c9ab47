"""A guest's stay, from check-in to checkout."""

from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field

from parlor.api.bodies import (
    Body,
    Id,
    Identified,
    Integer,
    LocalTime,
    Named,
    Output,
    Query,
    StrictBool,
    Tokens,
)
from parlor.api.resources.sales import BilledTab, DiscountedPayments, Payments, shares_of, without_empty
from parlor.api.routes import CREATED, Routes
from parlor.api.views import Call
from tables import models
from tables.core.records import find
from tables.floor.visits import visits_of
from tables.visits import funds
from tables.visits.arrival import change_rates, check_in
from tables.visits.balances import VisitBalance, visit_balance, visit_balances
from tables.visits.departure import check_out

routes = Routes("Visits")
VISIT = "visits/<uuid:visit_id>/"
Balance = Annotated[
    int | None, Field(description="The running balance; null once a game's amounts are unknown.")
]


class RateChange(Body):
    rates: list[str] = Field(max_length=200)
    tokens: Tokens | None = Field(None, description="In place of the usual ones; coins make up the rest.")


class CheckIn(RateChange, Payments):
    member_id: Id = Field(alias="member")
    deposit: Integer | None = Field(None, description="Under account custody. None is taken without it.")
    age_checked: StrictBool = False
    repay: Integer = Field(0, description="Towards a debt, taken with the deposit.")
    repay_method: str = Field("", description="A cashless method's id, if `repay` is not in cash.")
    deposit_method: str = Field(
        "", description="A cashless method's id, if the house takes deposits that way."
    )
    plan_id: Id | None = Field(None, alias="plan", description="A day plan, or an hourly plan.")
    holding_id: Id | None = Field(None, alias="holding", description="A ticket book or term of theirs.")
    again_id: Id | None = Field(
        None, alias="again", description="An admission from earlier today, to carry on."
    )

    def arguments(self) -> dict[str, Any]:
        # Omit the newer fields unless given: requests stored under older keys were hashed without them.
        first = ("rates", "tokens", "member_id", "deposit", "age_checked")
        return {name: value for name, value in super().arguments().items() if name in first or value}


class TokensOrAmount(Body):
    tokens: Tokens | None = None
    amount: Integer | None = Field(None, description="Under account custody.")


class TokensAndCash(Body):
    tokens: Tokens | None = None
    cash: Integer = 0


class Exchange(Body):
    returned: Tokens
    tokens: Tokens


class Checkout(DiscountedPayments):
    tokens: Tokens | None = None
    keep: StrictBool = Field(False, description="Leave the account, or the debt, for next time.")
    paid: Integer | None = Field(None, description="Settle only this much; negative is collected.")
    discount_on: list[str] = Field(
        [],
        max_length=100,
        description="Discount only these: items' ids, an hourly admission's id, or `fees`.",
    )
    tabs: list[BilledTab] = Field(
        [], max_length=100, description="More bills of theirs, or ones that name no member."
    )
    skips_routine_warnings = True

    def arguments(self) -> dict[str, Any]:
        arguments = {**super().arguments(), "tabs": shares_of(self.tabs)}
        return without_empty(arguments, "payments", "discount_on", "tabs")


class TopUp(TokensOrAmount):
    method: str | None = Field(None, description="A cashless method's id, if the house allows it.")

    def arguments(self) -> dict[str, Any]:
        return without_empty(dict(self), "method")


class VisitFilter(Query):
    day: Id | None = None
    member: Id | None = None
    present: bool | None = None


class Posted(Identified):
    entry: UUID | None = Field(None, description="The journal's entry for it.")


class Kit(Posted):
    deposit: int = Field(description="Cash to take. It, `tokens` and `coins` are negative for a refund.")
    tokens: dict[str, int]
    coins: int


class Admitted(Output):
    admission: UUID
    tab: UUID | None = Field(description="The day plan's bill.")
    price: int = Field(description="What the guest is charged for it. For an upgrade, the difference.")
    change: int
    left: int | None = Field(description="The tickets that remain.")


class CheckedIn(Kit):
    balance: int
    kept: int
    plan: Admitted | None = None


class RatesChanged(Kit):
    rates: list[str]


class Funds(Posted):
    amount: int
    balance: Balance


class Bill(Posted):
    paid: int = Field(description="Cash to the guest; negative if collected.")
    discount: int = 0
    change: int = 0
    token_value: int
    kept: int = Field(description="On the account before.")
    left: int = Field(description="On the account after.")
    table_cash: int | None = Field(description="Cash that changed hands at the table; never booked.")


class Visit(Named):
    member: UUID | None
    crew: UUID | None
    day: UUID
    custody: Literal["table", "account"]
    rates: list[str]
    balance: Balance
    kept: int = Field(description="The person's account with the house; negative for a debt.")
    deposit: int
    funds: int = Field(description="Deposit, top-ups and loans, less sell-backs.")
    games: int
    fees: int
    table: UUID | None
    chair: int | None
    next_table: UUID | None
    intent: models.Visit.Intent
    is_away: bool
    is_cancelled: bool
    arrived_at: LocalTime
    waiting_since: LocalTime
    left_at: LocalTime | None


def visit_row(visit: models.Visit, money: VisitBalance) -> dict[str, object]:
    links = {name: getattr(visit, f"{name}_id") for name in ("member", "crew", "day", "table", "next_table")}
    known = {**links, **vars(money)}
    return {name: known[name] if name in known else getattr(visit, name) for name in Visit.model_fields}


@routes.pages("visits/", Visit, query=VisitFilter)
def list_visits(call: Call, query: VisitFilter) -> object:
    """Guests' visits and crew's shifts, newest first"""

    def with_balances(shown: list[models.Visit]) -> list[dict[str, object]]:
        known = visit_balances(call.house, shown)
        return [visit_row(visit, known[visit.id]) for visit in shown]

    filters = query.given()
    if "present" in filters:
        filters["left_at__isnull"] = filters.pop("present")
    visits = visits_of(call.house).filter(**filters).order_by("-day__number", "-arrived_at", "id")
    return call.page(visits, with_balances)


@routes.get(VISIT, Visit)
def get_visit(call: Call, visit_id: UUID) -> object:
    """A visit and its running balance"""
    visit = find(visits_of(call.house), visit_id)
    return visit_row(visit, visit_balance(call.house, visit))


routes.action("visits/", check_in, CheckIn, CheckedIn, "Check a member in", status=CREATED)
routes.action(f"{VISIT}top-ups/", funds.top_up, TopUp, Funds, "Top up", status=CREATED)
routes.action(f"{VISIT}sell-backs/", funds.sell_back, TokensOrAmount, Funds, "Buy back", status=CREATED)
routes.action(f"{VISIT}exchanges/", funds.exchange_tokens, Exchange, Funds, "Change tokens", status=CREATED)
routes.action(f"{VISIT}loans/", funds.lend, TokensAndCash, Funds, "Lend tokens or cash", status=CREATED)
routes.action(f"{VISIT}rates/", change_rates, RateChange, RatesChanged, "Change the accepted rates")
routes.action(f"{VISIT}checkout/", check_out, Checkout, Bill, "Check out")

urlpatterns = routes.urlpatterns()
