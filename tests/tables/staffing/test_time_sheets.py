from datetime import date, datetime, timedelta

import pytest

from tables.books.lines import DRAWER
from tables.core import clock
from tables.core.errors import BadInput, Conflict, Forbidden, Locked, NeedsApproval, NeedsConfirmation
from tables.houses.administration import edit_staff
from tables.houses.pins import TRIES, staff_by_pin
from tables.journal.reversals import reverse_entry
from tables.models import AuditLine, House, TimeCard
from tables.reports.spans import Span
from tables.reports.staff_money import StaffMoney, staff_money
from tables.staffing.advances import pay_advance
from tables.staffing.cards import cards_lacking_clock_out
from tables.staffing.corrections import add_time_card, mend_time_card, void_time_card
from tables.staffing.settings import WorkCalendar, set_staffing_settings
from tables.staffing.time_clock import Punch, punch_clock, punch_with_pin
from tables.staffing.time_sheets import Cost, time_sheets
from tables.staffing.wages import Wages, set_wage, withdraw_wage
from tests.support.staffing import at, punch, work

APRIL = (date(2026, 4, 1), date(2026, 4, 30))


def sheet_of(shop, dates=APRIL):
    return time_sheets(shop.house, *dates, shop.clerk.staff)[0]


def figures(shop, dates=APRIL):
    return {name: value for name, value in sheet_of(shop, dates).totals.items() if value}


def test_a_night_with_a_short_break_counts_to_the_minute_on_the_day_it_began(shop):
    for kind, when in (("in", "04-30 18:00:59"), ("break", "04-30 23:00"), ("back", "04-30 23:30")):
        punch(shop.clerk, kind, f"2026-{when}")
    for kind in ("in", "back"):
        with pytest.raises(Conflict, match="4/30 18:00"):
            punch(shop.clerk, kind, "2026-04-30 23:31")
    with pytest.raises(Conflict) as refusal:
        punch(shop.clerk, "out", "2026-04-30 22:00")
    assert refusal.value.code == "clock_behind"
    punch(shop.clerk, "break", "2026-05-01 03:07")
    punch(shop.clerk, "out", "2026-05-01 03:10")

    assert figures(shop) == {
        "days_worked": 1,
        "worked": 517,
        "night": 277,
        "overtime": 37,
        "missing_break": 27,
    }
    assert figures(shop, (date(2026, 5, 1), date(2026, 5, 31))) == {}


def test_a_punch_is_in_the_name_of_whoever_gives_the_pin_and_wrong_ones_lock_it(shop):
    who = {"staff_id": shop.clerk.staff.id}
    with pytest.raises(Forbidden):
        punch_clock(shop.owner, **who, punch=Punch.IN)
    punch_with_pin(shop.manager, **who, pin="３３３３", punch=Punch.IN)
    assert AuditLine.objects.get(action="punch_clock").actor == shop.clerk.staff

    for _try in range(TRIES):
        with pytest.raises(Forbidden):
            punch_with_pin(shop.manager, **who, pin="2222", punch=Punch.OUT)
    with pytest.raises(Locked):
        punch_with_pin(shop.manager, **who, pin="3333", punch=Punch.OUT)
    with pytest.raises(Locked):
        staff_by_pin(shop.house, shop.clerk.staff.id, "3333")
    assert TimeCard.objects.get().is_running


def test_a_forgotten_clock_out_counts_nothing_until_it_is_mended_and_the_original_stays(shop):
    card = punch(shop.clerk, "in", "2026-04-01 18:00")
    work(shop.clerk, "2026-04-02 10:00", "2026-04-02 12:00")
    assert figures(shop) == {"days_worked": 1, "worked": 120, "missing_clock_outs": 1}

    def mend(end, caller=shop.manager, reason="押し忘れ", **more):
        times = {"started_at": at("2026-04-01 18:00"), "ended_at": end and at(f"2026-{end}")}
        with clock.set_to(at("2026-04-02 13:00")):
            mend_time_card(caller, card_id=card, **times, reason=reason, **more)

    with pytest.raises(NeedsApproval):
        mend("04-01 21:00", shop.clerk)
    with pytest.raises(Conflict, match="4/2 10:00"):
        mend("04-02 10:01")
    for code, end, more in [
        ("reason_required", "04-01 21:00", {"reason": " "}),
        ("backwards", "04-01 18:00", {}),
        ("in_future", "04-02 14:00", {}),
        ("required", None, {}),
        ("required", "04-01 21:00", {"breaks": [(at("2026-04-01 19:00"), None)]}),
        (
            "break_outside_shift",
            "04-01 21:00",
            {"breaks": [(at("2026-04-01 20:50"), at("2026-04-01 21:10"))]},
        ),
    ]:
        with pytest.raises(BadInput) as refusal:
            mend(end, **more)
        assert refusal.value.code == code
    mend("04-01 21:00")
    assert (figures(shop), cards_lacking_clock_out(shop.house)) == ({"days_worked": 2, "worked": 300}, [])

    void_time_card(shop.manager, card_id=card, reason="別の人")
    assert figures(shop) == {"days_worked": 1, "worked": 120}
    changes = sheet_of(shop).days[0].cards[0].changes.all()
    assert [(one.before.ended_at, one.reason, one.author.name) for one in changes] == [
        (None, "押し忘れ", "店長"),
        (at("2026-04-01 21:00"), "別の人", "店長"),
    ]


def test_a_manager_adds_a_forgotten_clock_in_and_the_person_clocks_out_as_usual(shop):
    shift = {"staff_id": shop.clerk.staff.id, "reason": "押し忘れ"}
    with clock.set_to(at("2026-04-03 12:00")):
        with pytest.raises(NeedsConfirmation):
            add_time_card(
                shop.manager, **shift, started_at=at("2026-04-01 10:00"), ended_at=at("2026-04-02 09:00")
            )
        add_time_card(shop.manager, **shift, started_at=at("2026-04-03 10:00"))
        with pytest.raises(Conflict):
            add_time_card(shop.manager, **shift, started_at=at("2026-04-03 11:00"))
    punch(shop.clerk, "out", "2026-04-03 15:00")
    assert figures(shop) == {"days_worked": 1, "worked": 300}


def test_the_week_reaches_into_the_month_before_and_follows_the_houses_settings(shop):
    # Sunday 29 March to Friday 3 April: six days of eight hours.
    for day in (date(2026, 3, 29) + timedelta(n) for n in range(6)):
        work(shop.clerk, f"{day} 10:00", f"{day} 18:00")

    def overtime(**terms):
        set_staffing_settings(shop.owner, **terms, starts_on=date(2026, 1, 1))
        return sheet_of(shop).totals["overtime"]

    assert sheet_of(shop).totals["overtime"] == 480
    assert overtime(weekly_hours=44, week_starts=6) == 240
    assert overtime(weekly_hours=40, week_starts=0, cutoff_day=20) == 0
    assert [WorkCalendar(shop.house).month(date(2026, 3, day)) for day in (20, 21)] == [
        (date(2026, 2, 21), date(2026, 3, 20)),
        (date(2026, 3, 21), date(2026, 4, 20)),
    ]


def test_a_change_in_the_counting_leaves_earlier_days_and_sheets_as_they_were(shop):
    # Sunday to Friday, eight hours a day: once in March, and once across its end.
    for day in (date(2026, 3, sunday) + timedelta(n) for sunday in (22, 29) for n in range(6)):
        work(shop.clerk, f"{day} 10:00", f"{day} 18:00")
    set_staffing_settings(shop.owner, weekly_hours=40, week_starts=2, starts_on=date(2026, 4, 2))
    with clock.set_to(at("2026-04-10 12:00")):
        set_staffing_settings(shop.owner, weekly_hours=44, week_starts=6, cutoff_day=20)

    calendar = WorkCalendar(shop.house)
    months = [calendar.month(date(2026, *day)) for day in ((3, 25), (4, 1), (4, 21))]
    assert [f"{first:%m/%d} {last:%m/%d}" for first, last in months] == [
        *("03/01 03/31", "04/01 04/20", "04/21 05/20")
    ]
    assert [sheet_of(shop, month).totals["overtime"] for month in months] == [480, 240, 0]


def test_cost_takes_each_days_wage_and_adds_the_premiums(shop, django_assert_num_queries):
    def wage(hourly, day):
        return set_wage(shop.owner, staff_id=shop.clerk.staff.id, hourly=hourly, starts_on=date(2026, 4, day))

    # Sixteen hours a day, of which eight are overtime and two are at night.
    for day in (1, 2, 3, 6, 7, 8, 13, 14):
        work(shop.clerk, f"2026-04-{day:02} 08:00", f"2026-04-{day + 1:02} 00:00")
    wage(900, 2), wage(1000, 2), wage(1200, 14)
    withdraw_wage(shop.owner, wage_id=wage(5000, 6)["id"])

    house = shop.house
    with django_assert_num_queries(4):
        [sheet] = [one for one in time_sheets(house, *APRIL) if one.days]
    assert (sheet.totals["overtime"], sheet.totals["long_overtime"]) == (64 * 60, 4 * 60)
    assert sheet.cost(Wages(house)) == Cost(6 * 18_500 + 23_400, unpriced_days=1)
    assert sheet_of(shop, (date(2026, 4, 14), date(2026, 4, 14))).totals["long_overtime"] == 4 * 60


def test_someone_with_hours_cannot_drop_off_the_sheets_by_becoming_the_accountant(shop):
    work(shop.clerk, "2026-04-01 10:00", "2026-04-01 12:00")
    with pytest.raises(Conflict) as refusal:
        edit_staff(shop.owner, staff_id=shop.clerk.staff.id, name="受付", role="accountant")
    assert refusal.value.code == "has_worked"


def test_summer_time_neither_adds_nor_takes_an_hour(shop):
    House.objects.update(time_zone="Europe/London")
    for start, end in (("00:10", "00:50"), ("01:10", "03:10")):
        times = [datetime.fromisoformat(f"2025-10-26 {time}+00:00") for time in (start, end)]
        add_time_card(
            shop.manager, staff_id=shop.clerk.staff.id, started_at=times[0], ended_at=times[1], reason="a"
        )
    assert figures(shop, (date(2025, 10, 1), date(2025, 10, 31)))["worked"] == 160


def test_an_advance_leaves_the_drawer_and_is_owed_but_is_no_part_of_the_out(shop):
    clerk = shop.clerk.staff
    pay_advance(shop.manager, staff_id=clerk.id, amount=5000)
    slip = pay_advance(shop.manager, staff_id=clerk.id, amount=700)
    reverse_entry(shop.manager, entry_id=slip["entry"], reason="誤り")

    assert staff_money(shop.house, Span.ending(shop.day.date, 1)) == {clerk.id: StaffMoney(5000, owes=5000)}
    assert (shop.held(DRAWER), shop.report()["crew"], shop.faults()) == (45_000, {}, [])
