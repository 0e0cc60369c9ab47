"""The rota."""

import datetime
from uuid import UUID

from pydantic import Field

from parlor.api.bodies import (
    Body,
    Date,
    Id,
    Identified,
    Integer,
    Output,
)
from parlor.api.resources.time_sheets import StaffingDate
from parlor.api.routes import CREATED, Routes
from parlor.api.views import Call
from tables.staffing import rota, settings
from tables.staffing.demand import hours_of_week

routes = Routes("Staffing")
PLANNED = "rota/<uuid:planned_id>/"
MINUTES = "Minutes after the date's midnight, so 1560 is 2:00 on the next morning."


class PlannedTimes(Body):
    starts: Integer = Field(description=MINUTES)
    ends: Integer = Field(description=MINUTES)


class NewPlannedShift(PlannedTimes):
    staff_id: Id = Field(alias="staff")
    date: Date


class RotaCopy(Body):
    week: Date = Field(description="Any date of the week to fill.")


class ShiftsCopied(Output):
    count: int


class PlannedShift(Identified):
    staff: UUID
    date: datetime.date
    starts: int = Field(description=MINUTES)
    ends: int = Field(description=MINUTES)


class RotaHour(Output):
    date: datetime.date
    hour: int
    guests_tenths: int | None = Field(description="The mean of the last four weeks, if there is one.")
    staff_tenths: int


class RotaWeek(Output):
    first: datetime.date
    shifts: list[PlannedShift]
    hours: list[RotaHour]


@routes.get("rota/", RotaWeek, query=StaffingDate)
def get_rota(call: Call, query: StaffingDate) -> object:
    """A week's rota, and the usual guests at each hour"""
    first = settings.WorkCalendar(call.house).week_start(query.date_in(call))
    shifts = list(rota.rota_between(call.house, first - rota.DAY, first + rota.WEEK))
    return {
        "first": first,
        "shifts": [
            {"id": one.id, "staff": one.staff_id, "date": one.date, "starts": one.starts, "ends": one.ends}
            for one in shifts
            if first <= one.date < first + rota.WEEK
        ],
        "hours": [
            {"date": day, "hour": one.hour, "guests_tenths": one.guests, "staff_tenths": one.staff}
            for day, hours in hours_of_week(call.house, first, shifts).items()
            for one in hours
        ],
    }


routes.action("rota/", rota.plan_shift, NewPlannedShift, Identified, "Add to the rota", status=CREATED)
routes.action("rota/copy/", rota.copy_rota, RotaCopy, ShiftsCopied, "Copy the week before")
routes.action(PLANNED, rota.change_planned_shift, PlannedTimes, Identified, "Change its times", method="put")
routes.action(f"{PLANNED}remove/", rota.remove_planned_shift, Body, Identified, "Take it off the rota")

urlpatterns = routes.urlpatterns()
