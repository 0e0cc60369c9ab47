"""The time clock, time sheets, and how hours are counted."""

import datetime
from dataclasses import asdict
from typing import Any
from uuid import UUID

from pydantic import Field

from parlor.api.bodies import (
    Body,
    Date,
    Id,
    Identified,
    Integer,
    LocalTime,
    Moment,
    Named,
    Output,
    Query,
    Reason,
)
from parlor.api.routes import CREATED, Routes
from parlor.api.views import Call
from rules.hours import MAX_BREAKS
from tables.core.limits import checked_date
from tables.days.dates import today_in
from tables.models import TimeCard
from tables.reports.spans import Span
from tables.reports.staff_money import staff_money
from tables.staffing import corrections, people, settings, wages
from tables.staffing.cards import open_cards
from tables.staffing.time_clock import Punch, punch_with_pin
from tables.staffing.time_sheets import SheetDay, time_sheets
from tables.writing.blind_counts import counts_blind

routes = Routes("Staffing")
CARD = "time-cards/<uuid:card_id>/"


class StaffingDate(Query):
    date: Date | None = Field(None, description="Any date of the month or week. Today unless given.")

    def date_in(self, call: Call) -> datetime.date:
        return checked_date(self.date or today_in(call.house), "date")


class NewPunch(Body):
    staff_id: Id = Field(alias="staff")
    pin: str = Field(description="That person's own. Wrong ones are limited, as at the desk.")
    punch: Punch


class NewBreak(Body):
    start: Moment
    end: Moment | None = None


class CardTimes(Reason):
    started_at: Moment
    ended_at: Moment | None = Field(None, description="Left out while they are still at work.")
    breaks: list[NewBreak] = Field([], max_length=MAX_BREAKS)

    def arguments(self) -> dict[str, Any]:
        return {**dict(self), "breaks": [(one.start, one.end) for one in self.breaks]}


class NewTimeCard(CardTimes):
    staff_id: Id = Field(alias="staff")


class HoursCounting(Body):
    weekly_hours: Integer
    week_starts: Integer = Field(description="From Monday as 0.")
    cutoff_day: Integer | None = Field(None, description="The month's last day unless given.")
    starts_on: Date | None = Field(None, description="The first day of this month's sheet unless given.")


class PunchRecorded(Identified):
    card: UUID
    at: datetime.datetime


class ClockState(Named):
    at_work_since: LocalTime | None
    on_break_since: LocalTime | None


class ShiftBreak(Output):
    start: LocalTime
    end: LocalTime | None


class ShiftTimes(Output):
    started_at: LocalTime
    ended_at: LocalTime | None
    breaks: list[ShiftBreak]


class ShiftChange(Output):
    before: ShiftTimes | None = Field(description="Null if the change added the card.")
    reason: str
    author: UUID
    made_at: LocalTime


class TimeCardRow(ShiftTimes, Identified):
    is_void: bool
    lacks_clock_out: bool
    changes: list[ShiftChange]


class WorkedMinutes(Output):
    worked: int
    night: int
    overtime: int
    long_overtime: int = Field(description="The part of the overtime beyond 60 hours in the month.")
    missing_break: int


class TimeSheetDay(WorkedMinutes):
    date: datetime.date
    cards: list[TimeCardRow]


class LabourCost(Output):
    amount: int
    unpriced_days: int


class ListedMoney(Output):
    advances: int
    out: int
    rebate: int
    repaid: int
    owes: int


class TimeSheetRow(WorkedMinutes, Named):
    days_worked: int
    missing_clock_outs: int
    days: list[TimeSheetDay]
    cost: LabourCost | None = Field(description="Only for those who may see wages.")
    money: ListedMoney | None = Field(description="Never deducted. Null for staff, and for blind counters.")


class TimeSheets(Output):
    first: datetime.date
    last: datetime.date
    sheets: list[TimeSheetRow]


class StaffingTerms(Output):
    weekly_hours: int
    week_starts: int
    cutoff_day: int | None


def _times(card: TimeCard) -> dict[str, Any]:
    breaks = [{"start": start, "end": end} for start, end in card.breaks]
    return {"started_at": card.started_at, "ended_at": card.ended_at, "breaks": breaks}


def _card(card: TimeCard) -> dict[str, Any]:
    changes = [
        {
            "before": one.before and _times(one.before),
            "reason": one.reason,
            "author": one.author_id,
            "made_at": one.made_at,
        }
        for one in card.changes.all()
    ]
    state = {name: getattr(card, name) for name in ("id", "is_void", "lacks_clock_out")}
    return {**state, **_times(card), "changes": changes}


def _day(day: SheetDay) -> dict[str, Any]:
    minutes = {name: getattr(day.hours, name) for name in ("worked", "night", "overtime", "missing_break")}
    return {
        "date": day.date,
        **minutes,
        "long_overtime": day.long_overtime,
        "cards": list(map(_card, day.cards)),
    }


@routes.pages("time-clock/", ClockState)
def list_time_clock(call: Call) -> object:
    """Who is at work"""
    cards = {card.staff_id: card for card in open_cards(call.house) if card.is_running}
    return call.page(
        [
            {
                "id": person.id,
                "name": person.name,
                "at_work_since": (card := cards.get(person.id)) and card.started_at,
                "on_break_since": card and card.on_break_since,
            }
            for person in people.workers_of(call.house).filter(is_active=True)
        ]
    )


@routes.post("time-clock/", NewPunch, PunchRecorded, status=CREATED)
def punch_clock(call: Call, body: NewPunch) -> object:
    """Clock in or out, or start or end a break"""
    return punch_with_pin(call.caller, **body.arguments())


@routes.get("time-sheets/", TimeSheets, query=StaffingDate)
def get_time_sheets(call: Call, query: StaffingDate) -> object:
    """A month's time sheets. Staff get only their own."""
    staff, house = call.caller.staff, call.house
    first, last = settings.WorkCalendar(house).month(query.date_in(call))
    seen = wages.Wages(house) if people.sees_wages(staff) else None
    money = staff_money(house, Span(first, last)) if staff.is_manager and not counts_blind(staff) else None
    sheets = [
        {
            "id": sheet.staff.id,
            "name": sheet.staff.name,
            **sheet.totals,
            "days": list(map(_day, sheet.days)),
            "cost": None if seen is None else asdict(sheet.cost(seen)),
            "money": None if money is None else asdict(money[sheet.staff.id]),
        }
        for sheet in time_sheets(house, first, last, None if staff.is_manager else staff)
    ]
    return {"first": first, "last": last, "sheets": sheets}


@routes.get("staffing-settings/", StaffingTerms, query=StaffingDate)
def get_staffing_settings(call: Call, query: StaffingDate) -> object:
    """How hours are counted on a date"""
    return settings.WorkCalendar(call.house).on(query.date_in(call))


routes.action(
    "time-cards/", corrections.add_time_card, NewTimeCard, Identified, "Add a shift", status=CREATED
)
routes.action(CARD, corrections.mend_time_card, CardTimes, Identified, "Correct a shift", method="put")
routes.action(f"{CARD}void/", corrections.void_time_card, Reason, Identified, "Void a shift")
routes.action(
    "staffing-settings/",
    settings.set_staffing_settings,
    HoursCounting,
    Identified,
    "Change how hours are counted",
    method="put",
)

urlpatterns = routes.urlpatterns()
