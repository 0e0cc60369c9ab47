"""Members, and their accounts with the house."""

import datetime
from dataclasses import fields
from typing import Any
from uuid import UUID

from pydantic import Field

from parlor.api.bodies import Body, Date, Id, Identified, Integer, LocalTime, Named, Query, Reason, StrictBool
from parlor.api.resources import erasing, regulars
from parlor.api.resources.sales import Payments, without_empty
from parlor.api.routes import CREATED, Routes
from parlor.api.views import Call
from tables import models
from tables.core.records import find
from tables.days.dates import today_in
from tables.kiosks.public_names import leave_standings
from tables.members import credit, register
from tables.members.balances import with_balances
from tables.members.directory import Only, Order, Selection, select_members
from tables.members.merging import merge_members
from tables.members.tags import tags_of
from tables.models import Listing, Pairing
from tables.sales.paying import settle_account

routes = Routes("Members")
MEMBER = "members/<uuid:member_id>/"


class MemberDetails(Body):
    name: str
    reading: str = ""
    nickname: str = Field("", description="What the staff call them. Guests never see it.")
    phone: str = ""
    note: str = ""
    card_code: str = Field("", description="Never given back. Empty leaves the present card as it is.")
    born_on: Date | None = None
    age_checked: StrictBool = False
    fee_class_id: Id | None = Field(None, alias="fee_class")

    def arguments(self) -> dict[str, Any]:
        given = dict(self)
        details = {field.name: given.pop(field.name) for field in fields(register.MemberDetails)}
        return {"details": register.MemberDetails(**details), **given}


class NewMember(MemberDetails):
    pin: str = Field("", min_length=1, description="4 to 8 digits.")


class Merge(Body):
    duplicate_id: Id = Field(alias="duplicate")


class NewPairing(Body):
    other_id: Id = Field(alias="other")
    wish: Pairing.Wish | None = Field(None, description="None removes the note.")


class AccountPayment(Payments):
    person_id: Id = Field(alias="person", description="A member's or a crew member's id.")
    amount: Integer = Field(description="Received from them; negative pays out what is kept.")

    def arguments(self) -> dict[str, Any]:
        return without_empty(super().arguments(), "payments")


class WriteOff(Reason):
    person_id: Id = Field(alias="person", description="A member's or a crew member's id.")
    amount: Integer


class Search(Query):
    q: str = Field(
        "",
        description="A number, former id, card, name, reading, nickname, phone number or its last 4 digits.",
    )
    tag: str = ""
    only: Only | None = None
    sort: Order | None = Field(None, description="A leading minus puts the greatest or latest first.")


class AccountBalance(Identified):
    balance: int = Field(description="What the house owes on account; negative for a debt.")


class AddedMember(Named, AccountBalance):
    number: int


class Member(AddedMember):
    former_id: str = Field(description="Their id in an imported list, if that was not a number.")
    reading: str
    nickname: str
    public_name: str = Field(
        description="The name they agreed to for rankings. Empty unless they are listed."
    )
    phone: str
    note: str
    has_card: bool
    born_on: datetime.date | None
    age_checked: bool = Field(description="Known to be 18 or over.")
    is_anonymised: bool
    fee_class: UUID | None
    bar_reason: str
    usual_rates: list[str]
    last_visit_at: LocalTime | None
    tags: list[str]
    may_contact: bool = Field(description="They have agreed to be invited to play.")
    contact_by: str
    invited_at: LocalTime | None


def _rows(call: Call, members: list[models.Member]) -> list[dict[str, object]]:
    public_names = dict(Listing.objects.filter(member__in=members).values_list("member", "name"))
    stored = Member.model_fields.keys() - {"balance", "fee_class", "public_name", "tags"}
    today, tags = today_in(call.house), tags_of(members)
    return [
        {
            **{name: getattr(member, name) for name in stored},
            "public_name": public_names.get(member.id, ""),
            "age_checked": member.is_known_adult_on(today),
            "fee_class": member.fee_class_id,
            "balance": balance,
            "tags": tags[member.id],
        }
        for member, balance in with_balances(call.house, members)
    ]


@routes.pages("members/", Member, query=Search)
def list_members(call: Call, query: Search) -> object:
    """Members by number, or a search's best matches first"""
    members = select_members(call.house, Selection(query.q, query.tag, query.only, order=query.sort))
    return call.page(members, lambda shown: _rows(call, shown))


@routes.post("members/", NewMember, AddedMember, status=CREATED)
def add_member(call: Call, body: NewMember) -> object:
    """Add a member"""
    added = register.add_member(call.caller, **body.arguments())
    # The name is read afresh: stored results hold no names, so that a member can be anonymised.
    return {**added, "name": models.Member.objects.get(pk=added["id"]).name}


@routes.get(MEMBER, Member)
def get_member(call: Call, member_id: UUID) -> object:
    """A member. A merged duplicate's id gives the member who was kept"""
    member = find(models.Member.objects.filter(house=call.house), member_id)
    return _rows(call, [member.merged_into or member])[0]


routes.action(MEMBER, register.edit_member, MemberDetails, Identified, "Replace the details", method="put")
routes.action(f"{MEMBER}merge/", merge_members, Merge, Identified, "Merge a duplicate in")
routes.action(f"{MEMBER}bar/", register.bar_member, Reason, Identified, "Bar from entry")
routes.action(f"{MEMBER}lift-bar/", register.lift_bar, Body, Identified, "Lift a bar")
routes.action(f"{MEMBER}leave-standings/", leave_standings, Body, Identified, "Take off the standings")
routes.action(
    f"{MEMBER}pairing/", register.set_pairing, NewPairing, Identified, "Note who sits apart or together"
)
routes.action(
    "account-payments/",
    settle_account,
    AccountPayment,
    AccountBalance,
    "Take a repayment, or pay out what is kept",
    status=CREATED,
)
routes.action(
    "write-offs/", credit.write_off_debt, WriteOff, AccountBalance, "Write off a debt", status=CREATED
)

urlpatterns = [*routes.urlpatterns(), *erasing.urlpatterns, *regulars.urlpatterns]
