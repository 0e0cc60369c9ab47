"""Wages, advances and the staff register."""

import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import Field

from parlor.api.bodies import (
    Body,
    Date,
    Id,
    Identified,
    Integer,
    Named,
    StrictBool,
)
from parlor.api.resources.visits import Posted
from parlor.api.routes import CREATED, Routes
from parlor.api.views import Call
from tables.models import Wage
from tables.staffing import people, register, wages
from tables.staffing.advances import pay_advance

routes = Routes("Staffing")


class NewWage(Body):
    staff_id: Id = Field(alias="staff")
    hourly: Integer
    starts_on: Date


class WageAccessChange(Body):
    is_named: StrictBool


class NewAdvance(Body):
    staff_id: Id = Field(alias="staff")
    amount: Integer
    note: str = ""


class RegisterParticulars(Body):
    legal_name: str = ""
    address: str = ""
    sex: Literal["female", "male", ""] = ""
    born_on: Date | None = None
    hired_on: Date | None = None
    left_on: Date | None = None
    duties: str = ""
    payroll_code: str = ""

    def arguments(self) -> dict[str, Any]:
        return {"particulars": register.Particulars(**dict(self))}


class WageRow(Identified):
    staff: UUID
    starts_on: datetime.date
    hourly: int
    is_withdrawn: bool


class RegisterRow(Named):
    legal_name: str
    address: str
    sex: str
    born_on: datetime.date | None
    hired_on: datetime.date | None
    left_on: datetime.date | None
    duties: str
    payroll_code: str


@routes.pages("wages/", WageRow)
def list_wages(call: Call) -> object:
    """Hourly wages, latest first"""
    people.require_wage_access(call.caller.staff)
    rows = Wage.objects.filter(house=call.house).order_by("-starts_on", "-set_at", "id")
    return call.page(rows.values(*WageRow.model_fields))


@routes.pages("staff-register/", RegisterRow)
def list_staff_register(call: Call) -> object:
    """The staff register"""
    people.require_wage_access(call.caller.staff)
    names = RegisterParticulars.model_fields
    return call.page(
        [
            {"id": one.staff_id, "name": one.staff.name, **{name: getattr(one, name) for name in names}}
            for one in register.entries_of(call.house)
        ]
    )


routes.action("advances/", pay_advance, NewAdvance, Posted, "Pay an advance in cash", status=CREATED)
routes.action("wages/", wages.set_wage, NewWage, Identified, "Set a wage from a date", status=CREATED)
routes.action("wages/<uuid:wage_id>/withdraw/", wages.withdraw_wage, Body, Identified, "Withdraw a wage")
routes.action(
    "wage-access/<uuid:staff_id>/",
    people.set_wage_access,
    WageAccessChange,
    Identified,
    "Choose who sees wages",
    method="put",
)
routes.action(
    "staff-register/<uuid:staff_id>/",
    register.set_register_entry,
    RegisterParticulars,
    Identified,
    "Replace a person's entry",
    method="put",
)

urlpatterns = routes.urlpatterns()
