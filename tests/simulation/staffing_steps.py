"""The time clock, wages and the rota. Only an advance moves money."""

from datetime import timedelta

from tables.staffing import advances, corrections, people, register, rota, settings, time_clock, wages
from tests.simulation.steps import step


@step(1)
def use_the_time_clock(run):
    punch = run.pick(time_clock.punches_after(time_clock.running_card(run.caller.staff)))
    run.ask(time_clock.punch_clock, staff_id=run.caller.staff.id, punch=punch)


@step(0.5)
def pay_an_advance(run):
    run.caller, who = run.shop.manager, str(run.shop.clerk.staff.id)
    run.ask(advances.pay_advance, staff_id=who, amount=2000)
    run.expect({"cash": -2000, who: 2000})


@step(0.4)
def manage_the_staff(run):
    run.caller, clerk = run.shop.owner, {"staff_id": run.shop.clerk.staff.id}
    run.ask(settings.set_staffing_settings, weekly_hours=run.pick([40, 44]), week_starts=6)
    run.ask(people.set_wage_access, staff_id=run.shop.manager.staff.id, is_named=run.chance(0.5))
    run.ask(register.set_register_entry, **clerk, particulars=register.Particulars("見本 花子"))
    wage = run.ask(wages.set_wage, **clerk, hourly=1200, starts_on=run.now.date())
    run.ask(wages.withdraw_wage, wage_id=wage["id"])
    planned = run.ask(rota.plan_shift, **clerk, date=run.now.date(), starts=600, ends=1080)["id"]
    run.ask(rota.change_planned_shift, planned_id=planned, starts=660, ends=1080)
    run.ask(rota.copy_rota, week=run.now.date() + rota.WEEK)
    run.ask(rota.remove_planned_shift, planned_id=planned)
    start, hour = run.now - timedelta(days=400), timedelta(hours=1)
    card = run.ask(
        corrections.add_time_card, **clerk, started_at=start, ended_at=start + hour, reason="漏れ"
    )["id"]
    run.ask(
        corrections.mend_time_card, card_id=card, started_at=start, ended_at=start + 2 * hour, reason="誤り"
    )
    run.ask(corrections.void_time_card, card_id=card, reason="誤り")
