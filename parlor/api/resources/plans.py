"""Admission plans, the tickets and terms that members hold, dues and stamps."""

import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import ConfigDict, Field

from parlor.api.bodies import (
    Body,
    Date,
    Id,
    Identified,
    Integer,
    LocalTime,
    Named,
    Output,
    Reason,
    StrictBool,
)
from parlor.api.resources.sales import Payments
from parlor.api.resources.tariffs import Clock
from parlor.api.resources.visits import VISIT, Admitted
from parlor.api.routes import CREATED, Routes
from parlor.api.views import Call
from rules.plans import SpecialPrice
from tables import models
from tables.core.records import find
from tables.days.opening import business_date
from tables.floor.visits import visits_of
from tables.games.admissions import admit
from tables.games.perks import redeem_stamps
from tables.members.search import members_of
from tables.plans import dues, holdings, stamps
from tables.plans.admitting import admissions_in
from tables.prices import plans
from tables.sales.paying import CASH

routes = Routes("Plans")
PLAN, HOLDING = "plans/<uuid:plan_id>/", "holdings/<uuid:holding_id>/"
MEMBER = "members/<uuid:member_id>/"
PlanKind = Literal["day", "hourly", "tickets", "term"]


class NewSpecialPrice(Body):
    price: Integer
    days: list[str] = Field([], max_length=20, description="`mon` … `sun`, `holiday`. None means every day.")
    fee_class: Id | None = Field(None, alias="class", description="A fee class. None means everyone.")

    def special(self) -> SpecialPrice:
        return SpecialPrice(
            self.price, tuple(day.strip().lower() for day in self.days), str(self.fee_class or "")
        )


class PlanFields(Body):
    name: str
    price: Integer | None = Field(None, description="Every kind but `hourly` needs one.")
    prices: list[NewSpecialPrice] = Field([], max_length=plans.MOST_PRICES)
    opens: Clock | None = Field(None, alias="from", examples=["10:00"])
    closes: Clock | None = Field(None, alias="to", examples=["16:00"])
    minutes: Integer = Field(0, description="How long it covers games, from its sale or use.")
    tariff_id: Id | None = Field(
        None, alias="tariff", description="Of an hourly plan; it must be per person."
    )
    covers_games: StrictBool = Field(True, description="If false, game fees are charged beside it.")
    is_pass: StrictBool = Field(
        False, description="A time pass leaves the top fee, and counts in `sales.passes`."
    )
    uses: Integer = Field(0, description="The tickets in a book.")
    months: Integer | None = Field(None, description="That tickets or a term last. Tickets default to 6.")
    weeks: Integer = Field(0, description="That a term lasts, in place of `months`.")
    renews: StrictBool | None = Field(
        None, description="Dues fall due again. By default, for a term in months."
    )

    def arguments(self) -> dict[str, Any]:
        given: dict[str, Any] = {name: getattr(self, name) for name in PlanFields.model_fields}
        given["prices"] = tuple(one.special() for one in self.prices)
        return {"details": plans.PlanDetails(**given)}


class NewPlan(PlanFields):
    kind: PlanKind

    def arguments(self) -> dict[str, Any]:
        return {"kind": self.kind, **super().arguments()}


class NewHolding(Payments):
    plan_id: Id = Field(alias="plan")
    starts_on: Date | None = Field(None, description="Of a term. By default it follows on from their last.")


class NewAdmission(Payments):
    plan_id: Id | None = Field(None, alias="plan")
    holding_id: Id | None = Field(None, alias="holding")
    cover_played: StrictBool = Field(False, description="Credit the fees of the games already played.")


class HoldingRefund(Reason):
    first: str = Field(CASH, description="The method to give back by first.")


class Renewal(Body):
    renews: StrictBool


class NewStampCard(Body):
    stamps: Integer | None = Field(None, description="For a coupon. Leave it out to stop giving stamps.")
    coupon_id: Id | None = Field(None, alias="coupon")
    discount: Integer = Field(0, description="Of a new coupon, in place of `coupon`.")


class PlanPrice(Output):
    model_config = ConfigDict(serialize_by_alias=True)

    price: int
    days: list[str]
    fee_class: UUID | None = Field(alias="class")


class Plan(Named):
    model_config = ConfigDict(serialize_by_alias=True)

    kind: PlanKind
    price: int
    prices: list[PlanPrice]
    opens: str | None = Field(alias="from")
    closes: str | None = Field(alias="to")
    minutes: int
    tariff: UUID | None
    covers_games: bool
    is_pass: bool
    uses: int
    months: int
    weeks: int
    renews: bool


class HoldingSold(Identified):
    tab: UUID = Field(description="Its bill, which stays open without `payments`.")
    entry: UUID | None
    total: int
    change: int
    left: int | None = Field(description="The tickets in the book.")
    starts_on: datetime.date
    ends_on: datetime.date


class Holding(Named):
    number: int
    member: UUID
    plan: UUID
    tab: UUID
    state: Literal["unpaid", "active", "lapsed", "refunded", "cancelled"]
    price: int
    left: int | None
    owed: int = Field(description="What the tickets that are left were sold for.")
    starts_on: datetime.date
    ends_on: datetime.date
    renews: bool


class HoldingRefunded(Identified):
    entry: UUID
    amount: int


class PlanTaken(Identified, Admitted):
    entry: UUID = Field(description="Reverse it to take the plan back.")
    fees_back: int = Field(description="The fees of games already played, credited to their account.")


class Admission(Named):
    plan: UUID
    holding: UUID | None
    entry: UUID
    price: int
    starts_at: LocalTime
    ends_at: LocalTime | None


class Due(Output):
    member: UUID
    holding: UUID
    plan: UUID
    due_on: datetime.date
    amount: int
    tab: UUID | None = Field(description="The open bill. Without one, the next term has yet to be sold.")


class Stamps(Output):
    count: int
    needed: int | None = Field(description="Null if the house has no stamp card.")


def _row(record: object, shape: type[Output], *links: str) -> dict[str, Any]:
    return {name: getattr(record, f"{name}_id" if name in links else name) for name in shape.model_fields}


def _plan_row(plan: models.Plan) -> dict[str, Any]:
    row = _row(plan, Plan, "tariff")
    for name, alias in (("opens", "from"), ("closes", "to")):
        minute = row.pop(name)
        row[alias] = None if minute is None else f"{minute // 60:02}:{minute % 60:02}"
    prices = [
        {"price": one["price"], "days": one["days"], "class": one["fee_class"] or None} for one in plan.prices
    ]
    return {**row, "prices": prices}


def _holding_row(holding: models.Holding) -> dict[str, Any]:
    return {
        **_row(holding, Holding, "member", "plan", "tab"),
        "left": holding.left if holding.is_tickets else None,
    }


@routes.pages("plans/", Plan)
def list_plans(call: Call) -> object:
    """The plans on sale"""
    return call.page(plans.plans_of(call.house), lambda shown: [_plan_row(plan) for plan in shown])


@routes.pages(f"{MEMBER}plans/", Holding)
def list_holdings(call: Call, member_id: UUID) -> object:
    """A member's ticket books and terms, newest first"""
    held = models.Holding.objects.filter(member=find(members_of(call.house), member_id))
    return call.page(held.order_by("-number"), lambda shown: [_holding_row(one) for one in shown])


@routes.get(HOLDING, Holding)
def get_holding(call: Call, holding_id: UUID) -> object:
    """A ticket book or a term"""
    return _holding_row(find(holdings.holdings_of(call.house), holding_id))


@routes.pages(f"{VISIT}plans/", Admission)
def list_admissions(call: Call, visit_id: UUID) -> object:
    """The plans that a visit is on"""
    taken = admissions_in(find(visits_of(call.house), visit_id))
    return call.page([_row(one, Admission, "plan", "holding", "entry") for one in taken])


@routes.pages("dues/", Due)
def list_dues(call: Call) -> object:
    """Unpaid dues, oldest first"""
    date = business_date(call.house)
    return call.page(
        [
            {
                "member": due.holding.member_id,
                "holding": due.holding.id,
                "plan": due.holding.plan_id,
                "due_on": due.due_on,
                "amount": due.amount,
                "tab": due.holding.tab_id if due.is_billed else None,
            }
            for due in dues.unpaid_dues(call.house, date)
        ]
    )


@routes.get(f"{MEMBER}stamps/", Stamps)
def get_stamps(call: Call, member_id: UUID) -> object:
    """A member's stamps"""
    found = stamps.stamps_of(find(members_of(call.house), member_id))
    return {"count": found.count if found else 0, "needed": found.needed if found else None}


routes.action("plans/", plans.add_plan, NewPlan, Identified, "Add a plan", status=CREATED)
routes.action(PLAN, plans.edit_plan, PlanFields, Identified, "Replace a plan's terms", method="put")
routes.action(f"{PLAN}retire/", plans.retire_plan, Body, Identified, "Stop selling a plan")
routes.action(
    f"{MEMBER}plans/", holdings.sell_plan, NewHolding, HoldingSold, "Sell tickets or a term", status=CREATED
)
routes.action(
    f"{HOLDING}refunds/",
    holdings.refund_holding,
    HoldingRefund,
    HoldingRefunded,
    "Refund what is unused",
    status=CREATED,
)
routes.action(f"{HOLDING}renewal/", dues.set_renewal, Renewal, Identified, "Say whether a term renews")
routes.action(f"{VISIT}plans/", admit, NewAdmission, PlanTaken, "Sell, upgrade or use a plan", status=CREATED)
routes.action(
    f"{VISIT}stamp-coupons/", redeem_stamps, Body, Identified, "Give a coupon for stamps", status=CREATED
)
routes.action(
    "stamp-card/", stamps.set_stamp_card, NewStampCard, Identified, "Set the stamp card", method="put"
)

urlpatterns = routes.urlpatterns()
