from datetime import timedelta

from tables.core import clock
from tables.staffing import corrections, rota, wages

FOR_MANAGERS = {
    *("add_time_card", "mend_time_card", "void_time_card", "pay_advance"),
    *("plan_shift", "change_planned_shift", "remove_planned_shift", "copy_rota"),
}
# No approval opens these.
FOR_OWNERS = {
    *("list_wages", "set_wage", "withdraw_wage", "set_wage_access", "set_staffing_settings"),
    *("list_staff_register", "set_register_entry"),
}


def times(hours_ago):
    start = clock.now() - timedelta(hours=hours_ago)
    return {"started_at": start, "ended_at": start + timedelta(hours=1), "reason": "押し忘れ"}


def prepare(at):
    shop, clerk = at.shop, {"staff_id": at.shop.clerk.staff.id}
    at.time_card = corrections.add_time_card(shop.manager, **clerk, **times(2))["id"]
    at.wage = wages.set_wage(shop.owner, **clerk, hourly=1200, starts_on=shop.day.date)["id"]
    at.planned = rota.plan_shift(shop.manager, **clerk, date=shop.day.date, starts=600, ends=1080)["id"]


def requests(at):
    clerk, today = str(at.shop.clerk.staff.id), at.shop.day.date
    card, planned = f"time-cards/{at.time_card}/", f"rota/{at.planned}/"
    other_times = {name: str(value) for name, value in times(5).items()}
    hours = {"starts": 1140, "ends": 1380}
    return {
        "list_time_clock": ("get", "time-clock/", None),
        "punch_clock": ("post", "time-clock/", {"staff": clerk, "pin": "3333", "punch": "in"}),
        "get_time_sheets": ("get", "time-sheets/", None),
        "add_time_card": ("post", "time-cards/", {"staff": clerk, **other_times}),
        "mend_time_card": ("put", card, other_times),
        "void_time_card": ("post", f"{card}void/", {"reason": "誤り"}),
        "pay_advance": ("post", "advances/", {"staff": clerk, "amount": 3000}),
        "list_wages": ("get", "wages/", None),
        "set_wage": ("post", "wages/", {"staff": clerk, "hourly": 1300, "starts_on": "2026-01-01"}),
        "withdraw_wage": ("post", f"wages/{at.wage}/withdraw/", {}),
        "set_wage_access": ("put", f"wage-access/{at.shop.manager.staff.id}/", {"is_named": True}),
        "list_staff_register": ("get", "staff-register/", None),
        "set_register_entry": ("put", f"staff-register/{clerk}/", {"legal_name": "受付 花子"}),
        "get_staffing_settings": ("get", "staffing-settings/", None),
        "set_staffing_settings": ("put", "staffing-settings/", {"weekly_hours": 44, "week_starts": 0}),
        "get_rota": ("get", "rota/", None),
        "plan_shift": ("post", "rota/", {"staff": clerk, "date": str(today), **hours}),
        "change_planned_shift": ("put", planned, hours),
        "remove_planned_shift": ("post", f"{planned}remove/", {}),
        "copy_rota": ("post", "rota/copy/", {"week": str(today + timedelta(days=7))}),
    }
