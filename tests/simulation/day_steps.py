"""Opening, counting and closing, and the token stock."""

from datetime import timedelta

from tables.core import clock
from tables.days import approvals, blind, closing, dates, floats, opening
from tables.days.counts import Purpose
from tables.days.report import report_of
from tables.houses import command_line
from tables.models import Day
from tables.sales import receipt_numbers
from tables.stock import losses, taking
from tests.simulation.game_steps import finish, start
from tests.simulation.model import FACES, SOLD, lost, minus, worth
from tests.simulation.sale_steps import sell
from tests.simulation.steps import check_in, step

TOLERANCE = 500


def _counted_tokens(run):
    """A count that is a little off, and by how much."""
    held, kinds = run.model.held, [] if run.on_account else FACES
    tokens = {kind: max(0, held[kind] + run.pick([0, 0, -1, 2])) for kind in kinds}
    return tokens, {kind: tokens[kind] - held[kind] for kind in kinds}


@step(1.5)
def count(run):
    (tokens, off), notes = _counted_tokens(run), max(0, run.model.held["cash"] // 1000)
    request = {"day_id": run.shop.day.id, "purpose": run.pick(Purpose.values), "tokens": tokens}
    answer = run.ask(closing.count_drawer, denominations={1000: notes}, **request)
    assert answer["net_variance"] == notes * 1000 - run.model.held["cash"] + worth(off)


@step(1)
def take_stock(run):
    (tokens, off), adjust = _counted_tokens(run), run.chance(0.5)
    assert run.ask(taking.take_stock, tokens=tokens, adjust=adjust)["net_variance"] == worth(off)
    run.expect(off if adjust else {})


@step(1)
def discard_damaged(run):
    tokens = run.tokens(2)
    run.ask(losses.discard_damaged, tokens=tokens)
    run.expect(minus(tokens), lost(tokens))


@step(1.5)
def write_off_and_recover(run):
    tokens, found, to_drawer = run.tokens(3), {"card": 1}, run.chance(0.5)
    run.ask(losses.write_off_tokens, tokens=tokens, confirm=True)
    run.expect(lost(tokens))
    run.ask(losses.recover_tokens, tokens=found, to_drawer=to_drawer)
    run.expect(minus(lost(found)), found if to_drawer else {})


@step(1)
def approve(run):
    run.ask(approvals.approve_difference, day_id=run.pick(approvals.awaiting_approval(run.house)).id)


@step(1)
def correct_float(run):
    day, amount = run.shop.day, run.pick([30_000, 50_000, 60_000])
    before, wrong = floats.standing_float(day), floats.float_entries(day).first()
    run.ask(floats.correct_float, day_id=day.id, float=amount)
    if wrong:
        run.expect({"cash": -before}, entry_id=wrong.reversal.id)
    run.expect({"cash": amount})
    assert floats.standing_float(day) == amount


@step(0.5)
def correct_date(run):
    """There and back, since the other steps go by the day's date."""
    day = run.shop.day
    run.caller = run.shop.manager.confirming()
    for date in (day.date - timedelta(days=1), day.date):
        run.ask(dates.correct_date, day_id=day.id, date=date)


@step(0.5)
def carry_past_a_restore(run):
    last = receipt_numbers.last_receipt_number(run.house.id) + run.pick([1, 3])
    run.ask(receipt_numbers.skip_receipt_numbers, last=last)
    run.caller = run.shop.owner
    run.ask(command_line.note_carried_forward, subject_id=run.shop.clerk.staff.id)


@step(0.2)
def work_with_the_clock_a_year_ahead(run):
    """The steps that follow have the right time again, and must not mind what this recorded."""
    with clock.set_to(run.now + timedelta(days=365)):
        for act in run.random.sample([check_in, start, finish, sell], 2):
            act(run)


def open_day(run):
    run.caller = run.shop.manager
    run.ask(blind.set_count_settings, blind=run.pick(["nobody", "staff"]), tolerance=TOLERANCE)
    run.ask(opening.open_day, float=50_000)
    run.expect({"cash": 50_000})


def close_day(run):
    """The count is a little off, and whoever is still here is carried over."""
    run.caller, day, held = run.pick([run.approved_clerk, run.shop.manager]), run.shop.day, run.model.held
    (tokens, off), cash = _counted_tokens(run), max(0, held["cash"] + run.pick([0, -100, 1000]))
    report = run.ask(closing.close_day, day_id=day.id, cash=cash, tokens=tokens, note="不明", carry_over=True)
    assert report["net_variance"] == cash - held["cash"] + worth(off)
    assert report["needs_approval"] == (abs(report["net_variance"]) > TOLERANCE)
    assert sum(report["cash_flows"].values()) == held["cash"]
    assert [report["sales"][kind] for kind in SOLD] == [held.pop(kind, 0) for kind in SOLD]
    run.expect(off, {"cash": -held["cash"]})
    run.closed_reports[day.id] = report_of(Day.objects.get(pk=day.id))
    run.now += timedelta(hours=12)
