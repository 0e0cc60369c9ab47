"""Plans. A new member goes through each story, which takes back its own entries."""

from collections import Counter
from datetime import timedelta
from uuid import UUID

from ledger.models import Entry
from rules.tariffs import Per, Terms
from tables.board.reading import read_floor
from tables.books.income import PREPAID
from tables.books.payments import Payment
from tables.core import clock
from tables.games.admissions import admit
from tables.games.corrections import void_result
from tables.games.covering import played_seats
from tables.games.perks import give_perk, redeem_stamps
from tables.games.results import abandon_game
from tables.games.starting import start_game
from tables.journal.reversals import reverse_entry
from tables.kiosks import devices
from tables.kiosks.checking_in import check_self_in
from tables.kiosks.settings import set_kiosk_settings
from tables.members.register import MemberDetails, add_member
from tables.models import Holding, Kiosk, Seat
from tables.plans import dues, holdings, stamps
from tables.prices import plans
from tables.rentals import tariffs
from tables.sales.discounts import Reduction
from tables.visits import arrival, departure
from tests.simulation.model import Settled, minus, worth
from tests.simulation.run import Refused
from tests.simulation.steps import step


def _moved(run, *effects):
    """Unlike `run.expect`, this keeps the entry from the steps that reverse one at random."""
    for effect in effects:
        run.model.held.update(effect)


def newcomer(run):
    run.caller = run.shop.manager
    return run.ask(add_member, details=MemberDetails(f"プラン{next(run.serial)}", age_checked=True))["id"]


def _plan(run, kind, **details):
    return run.ask(plans.add_plan, kind=kind, details=plans.PlanDetails("見本", **details))["id"]


def come(run, member, **plan):
    answer = run.ask(arrival.check_in, member_id=member, rates=["ten5"], **plan)
    _moved(run, {"cash": worth(answer["tokens"])}, minus(answer["tokens"]))
    return answer


def _leave(run, member, visit, owed, **more):
    assert run.ask(departure.check_out, visit_id=visit, **more)["paid"] == -owed
    _moved(run, {"cash": owed, member: -owed})


@step(1)
def sell_a_time_pass(run):
    """Reversing the guest's check-in later gives this money back too."""
    visit = run.visit()
    if Seat.objects.filter(payer=visit, is_running=True).exists() and played_seats(visit):
        # The pass starts with the game in play, and the model cannot reprice one that was entered since.
        raise Refused
    sold = run.ask(give_perk, visit_id=visit.id, offer_id=run.time_pass)
    if run.chance(0.3):
        run.caller = run.shop.manager
        _moved(run, {"cash": 1000})
        run.ask(reverse_entry, entry_id=sold["entry"], reason="誤り")
        return _moved(run, {"cash": -1000})
    _moved(run, {"cash": 1000})
    check_in = Entry.objects.get(subject=visit.id, kind="check_in")
    return run.model.effects.get(check_in.id, Counter()).update({"cash": 1000})


@step(0.5)
def upgrade_a_day_plan(run):
    member = newcomer(run)
    half, whole = _plan(run, "day", price=1000), _plan(run, "day", price=1400)
    run.ask(plans.edit_plan, plan_id=whole, details=plans.PlanDetails("1日", price=1500))
    run.ask(stamps.set_stamp_card, stamps=1, discount=200)
    visit = come(run, member, plan_id=half, payments=[Payment(run.cashless)])["id"]
    _moved(run, {run.cashless: 1000})
    run.ask(admit, visit_id=visit, plan_id=whole, cover_played=run.chance(0.5))
    run.ask(redeem_stamps, visit_id=visit)
    _moved(run, {member: 300})
    _leave(run, member, visit, 300)
    for plan in (half, whole):
        run.ask(plans.retire_plan, plan_id=plan)


@step(0.5)
def use_and_refund_tickets(run):
    member, price, uses = newcomer(run), run.pick([15000, 9999]), run.pick([2, 11])
    plan, before = _plan(run, "tickets", price=price, uses=uses), run.shop.held(PREPAID)
    book = run.ask(holdings.sell_plan, member_id=member, plan_id=plan, payments=[Payment()])["id"]
    _moved(run, {"cash": price})
    for _visit in range(used := run.pick([1, 2])):
        _leave(run, member, come(run, member, holding_id=book)["id"], 0)
    owed = 0 if used == uses else price - used * (price // uses)
    assert run.shop.held(PREPAID) == before - owed
    run.ask(plans.retire_plan, plan_id=plan)
    if run.chance(0.7):
        assert run.ask(holdings.refund_holding, holding_id=book, reason="転居")["amount"] == owed
        _moved(run, {"cash": -owed})


@step(0.5)
def stay_by_the_hour(run):
    """Three started half hours at 200 an hour, perhaps with a discount on that line."""
    member = newcomer(run)
    tariff = run.ask(tariffs.add_tariff, name=f"時間{next(run.serial)}", terms=Terms(Per.PERSON, 30, 200))[
        "id"
    ]
    plan = _plan(run, "hourly", tariff_id=tariff)
    came = come(run, member, plan_id=plan)
    run.ask(plans.retire_plan, plan_id=plan)
    run.ask(tariffs.retire_tariff, tariff_id=tariff)
    off = run.pick([0, 100])
    discount = {"discount": Reduction(amount=off, reason="初回"), "discount_on": [came["plan"]["admission"]]}
    run.now += timedelta(minutes=70)
    with clock.set_to(run.now):
        _leave(run, member, came["id"], 300 - off, **(discount if off else {}))
    _moved(run, {member: 300 - off})


@step(0.5)
def let_tickets_lapse(run):
    """The book's last day is put back, since a run is over long before it."""
    member, plan = newcomer(run), _plan(run, "tickets", price=3000, uses=3)
    book = run.ask(holdings.sell_plan, member_id=member, plan_id=plan, payments=[Payment()])["id"]
    _moved(run, {"cash": 3000})
    _leave(run, member, come(run, member, holding_id=book)["id"], 0)
    run.ask(plans.retire_plan, plan_id=plan)
    Holding.objects.filter(pk=book).update(ends_on=run.shop.day.date - timedelta(days=1))


@step(0.5)
def cover_a_game_late(run):
    """Four newcomers play a game that is abandoned with its fees, and then one of them buys a day plan."""
    table = run.pick(view.table for view in read_floor(run.house).tables[:2] if view.is_free)
    members = [newcomer(run) for _seat in range(4)]
    visits = [come(run, member)["id"] for member in members]
    game = run.ask(start_game, table_id=table.id, rate="ten5", visit_ids=visits)["id"]
    ended = run.ask(abandon_game, game_id=game, charge_fees=True)
    fees = [fee - off for fee, off in zip(ended["fees"], ended["discounts"], strict=True)]
    _moved(run, dict(zip(members, fees, strict=True)) if run.on_account else {"cash": sum(fees)})
    plan = _plan(run, "day", price=1000)
    assert run.ask(admit, visit_id=visits[0], plan_id=plan, cover_played=True)["fees_back"] == fees[0]
    _moved(run, {members[0]: 1000 - fees[0]})
    run.ask(plans.retire_plan, plan_id=plan)
    # It ends void, so that no other step corrects it.
    run.ask(void_result, game_id=game, reason="誤り")
    back = dict(zip(members[1:], fees[1:], strict=True)) if run.on_account else {"cash": sum(fees[1:])}
    _moved(run, minus(back))
    run.model.settlements[UUID(game)] = [Settled(run.on_account)]
    owed = 1000 if run.on_account else 1000 - fees[0]
    for member, visit in zip(members, visits, strict=True):
        _leave(run, member, visit, owed if member == members[0] else 0)


@step(0.5)
def check_in_on_a_term(run):
    """At the tablet, where no deposit has to be taken."""
    member, plan = newcomer(run), _plan(run, "term", price=8000, months=1)
    term = run.ask(holdings.sell_plan, member_id=member, plan_id=plan, payments=[Payment()])["id"]
    _moved(run, {"cash": 8000})
    run.ask(dues.set_renewal, holding_id=term, renews=False)
    run.ask(plans.retire_plan, plan_id=plan)
    _leave(run, member, come(run, member, holding_id=term)["id"], 0)
    run.ask(set_kiosk_settings, shows_money=True, self_check_in=True)
    if not run.on_account:
        raise Refused
    run.caller = devices.caller_for(Kiosk.objects.get(pk=run.ask(devices.add_tablet, name="受付")["id"]))
    visit = run.ask(check_self_in, member_id=member, choice_id=term)["id"]
    run.caller = run.shop.manager
    _leave(run, member, visit, 0)
