"""Starting, ending and correcting games. The figures come from the rules, apart from discounts."""

from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from ledger.models import Entry
from rules.outcome import Outcome, Yakuman
from rules.settlement import settle
from tables.board.reading import read_floor
from tables.books.lines import Moves
from tables.games import corrections, debts, gifts, results, starting, substitutes
from tables.games.lookup import rate_of_game
from tables.models import Admission, Game, Seat
from tables.scoresheets.reading import sheet_outcome
from tables.seating import moves
from tables.visits import arrival
from tests.simulation.fees_ahead import set_against_fees
from tests.simulation.model import FREE_HOURS, Settled, Share, minus, standing_still, total, worth
from tests.simulation.plan_steps import come, newcomer
from tests.simulation.rare_keys import rare_outcome
from tests.simulation.steps import clock_in, expect_taking_back, person, step
from tests.support.friendly import FRIENDLY


@step(8)
def start(run):
    table, rate = run.table(), run.pick(["ten5", "ten5", "ten5", "ten3", "pin"])
    playing = Seat.objects.filter(is_running=True).values("player")
    free = [visit.id for visit in run.visits(left_at=None).exclude(pk__in=playing) if visit.accepts(rate)]
    party = run.random.sample(free, min(4, len(free)))
    run.ask(starting.start_game, table_id=table.id, rate=rate, visit_ids=party, confirm=run.chance(0.8))


@step(0.5)
def withdraw(run):
    run.ask(starting.withdraw_start, game_id=run.game("running").id)


@step(3)
def gift(run):
    game, winner = run.game("running"), run.random.randrange(4)
    run.ask(gifts.pay_gift, game_id=game.id, yakuman=Yakuman(winner))
    seat = game.seats.get(position=winner)
    amount = 1000 * _gets_gifts(run, seat)
    entry = run.expect({person(seat.visit) if run.on_account else "cash": -amount})
    run.model.gifts.setdefault(game.id, {})[entry.id] = seat.slot


@step(4)
def hand_over_or_cover(run):
    player = run.pick(run.game("running").seats.all()).player_id
    if run.chance(0.3):
        run.ask(substitutes.cover_seat, visit_id=player, crew_visit_id=run.visit(member=None).id)
    else:
        terms = {"takes_result": run.chance(0.5), "takes_fee": run.chance(0.5), "confirm": True}
        run.ask(substitutes.hand_over_seat, visit_id=player, to_visit_id=run.visit(table=None).id, **terms)


@step(10)
def finish(run):
    game, tokens = run.game("running"), run.tokens()
    outcome = (game.is_running and run.chance(0.7) and sheet_outcome(game)) or _outcome(run)
    paid = run.model.gifts.get(game.id, {})
    outcome = replace(outcome, yakuman=()) if paid else outcome
    more = {"first_dealer": run.pick([0, 0, 1, 3]), "start_next": run.chance(0.5), "confirm": run.chance(0.9)}
    answer = run.ask(results.record_result, game_id=game.id, outcome=outcome, fee_tokens=tokens, **more)
    if paid:
        won = [Yakuman(game.seats.get(slot=slot).position) for slot in paid.values()]
        outcome = replace(outcome, yakuman=tuple(won))
    _expect_ending(run, game.id, _settled(run, answer, outcome, tokens))


@step(3)
def end_with_no_result(run):
    """Mostly a game started for it at the rate without stakes. At the other rates it is refused."""
    if run.chance(0.8):
        playing = Seat.objects.filter(is_running=True).values("player")
        party = list(run.visits(left_at=None).exclude(pk__in=playing))[:4]
        for visit in party:
            if not visit.accepts(FRIENDLY):
                changed = run.ask(arrival.change_rates, visit_id=visit.id, rates=[*visit.rates, FRIENDLY])
                # There is a difference only if their fee class has changed since they came.
                if changed["deposit"]:
                    assert run.policies.fee_timing != "after"
                    run.expect({"cash": worth(changed["tokens"])}, minus(changed["tokens"]))
        seated = {"table_id": run.table().id, "visit_ids": [visit.id for visit in party]}
        game = Game.objects.get(pk=run.ask(starting.start_game, **seated, rate=FRIENDLY)["id"])
    else:
        game = run.game("running")
    tokens = run.tokens()
    answer = run.ask(results.end_game, game_id=game.id, fee_tokens=tokens, start_next=run.chance(0.2))
    assert game.rate == FRIENDLY
    _expect_only_fees(run, game, answer, 300, tokens)


@step(1.5)
def abandon(run):
    game, charged, tokens = run.game("running"), run.chance(0.5), run.tokens()
    answer = run.ask(
        results.abandon_game, game_id=game.id, charge_fees=charged, fee_tokens=tokens, confirm=True
    )
    _expect_only_fees(run, game, answer, 300 * charged, tokens if charged else {})


def _expect_only_fees(run, game, answer, fee, tokens):
    paid = run.model.gifts.get(game.id, {})
    shares = []
    for seat, discount in zip(game.seats.all(), answer["discounts"], strict=True):
        given = -sum(sum(run.model.effects[entry].values()) for entry in paid if paid[entry] == seat.slot)
        shares.append(_share(run, seat, 0, given, fee, discount))
    _expect_ending(run, game.id, Settled(run.on_account, tuple(shares), tokens))


@step(1.5)
def enter_from_paper(run):
    party, outcome, tokens = [run.visit().id for _seat in range(4)], _outcome(run), run.tokens()
    ended_at = run.now - timedelta(minutes=run.pick([0, 10]))
    times = {"started_at": ended_at - timedelta(minutes=40), "ended_at": ended_at}
    game = {"table_id": run.table().id, "rate": "ten5", "visit_ids": party, "outcome": outcome}
    answer = run.ask(results.enter_past_game, **game, **times, fee_tokens=tokens, confirm=True)
    _expect_ending(run, UUID(answer["id"]), _settled(run, answer, outcome, tokens))


@step(6)
def correct_or_void(run):
    game, how, tokens = run.game("finished", "abandoned"), run.pick(Moves), run.tokens()
    request = {"game_id": game.id, "reason": "誤り", "moves": how}
    if run.chance(0.25):
        run.ask(corrections.void_result, **request)
        new = Settled(run.on_account)
    else:
        party = [seat.visit_id for seat in game.seats.all()]
        if run.chance(0.4):
            party[run.random.randrange(4)] = run.pick(run.visits()).id
        if run.chance(0.4):
            run.random.shuffle(party)
        outcome = replace(_outcome(run), rate=run.pick([None, None, "pin"]))
        answer = run.ask(
            corrections.correct_result, **request, outcome=outcome, fee_tokens=tokens, visit_ids=party
        )
        assert answer["visits"] == [str(id) for id in party]
        new = _settled(run, answer, outcome, tokens)
    _expect_amendment(run, game, new, how)


def _expect_amendment(run, game, new, how):
    history = run.model.settlements[game.id]
    old, to_members = history[-1], how == Moves.MEMBER
    history.append(replace(new, tokens=old.tokens) if to_members else new)
    effect = total(new.effect(to_members), minus(old.effect(to_members)))
    ending = Entry.objects.get(subject=game.id, kind__in=["result", "abandon"], reversal=None)
    expect_taking_back(run, ending, standing_still(effect) if how == Moves.ABSORBED else effect)


@step(3)
def settle_between_players(run):
    """A payout that was not made is noted, then settled by the two or paid by the house."""
    game = run.game("finished", "void")
    if game.result_id and run.chance(0.6):
        run.ask(debts.note_table_debt, entry_id=game.result_id, position=run.random.randrange(3))
    debt = run.pick(debts.debts_of(run.house).filter(state="open"))
    if run.chance(0.4):
        run.ask(debts.settle_table_debt, table_debt_id=debt.id)
    else:
        _advance(run, debt)


@step(0.3)
def see_one_game_through(run):
    """Newcomers change seats and tables, one is covered, and a wrong result leaves a debt between two."""
    run.caller = run.shop.manager
    first, second = run.vacant(run.free_tables, 2)
    party = [come(run, newcomer(run))["id"] for _seat in range(4)]
    run.ask(moves.seat_table, table_id=first, rate="ten5", visit_ids=party)
    run.ask(moves.swap_seats, visit_id=party[0], other_id=party[1])
    run.ask(moves.move_table, table_id=first, to_table_id=second)
    for in_service in (False, True):
        run.ask(moves.set_table_service, table_id=first, in_service=in_service)
    game = Game.objects.get(
        pk=run.ask(starting.start_game, table_id=second, rate="ten5", visit_ids=party)["id"]
    )
    clock_in(run)
    crew = run.pick(read_floor(run.house).free_crew)
    run.ask(substitutes.cover_seat, visit_id=party[0], crew_visit_id=crew.id)

    wrong, right = (Outcome(scores=(40_000, 30_000, 20_000, 10_000)[::way]) for way in (1, -1))
    answer = run.ask(results.record_result, game_id=game.id, outcome=wrong, fee_tokens={})
    _expect_ending(run, game.id, _settled(run, answer, wrong, {}))
    run.ask(moves.unseat_visit, visit_id=party[1])
    mended = {"game_id": game.id, "reason": "誤り", "moves": Moves.NOW, "fee_tokens": {}}
    answer = run.ask(corrections.correct_result, **mended, outcome=right)
    _expect_amendment(run, game, _settled(run, answer, right, {}), Moves.NOW)
    game.refresh_from_db()
    between = [place for place, one in enumerate(answer["payouts"]) if one["payer"] and one["payee"]]
    payout = {"entry_id": game.result_id, "position": run.pick(between)}
    run.ask(debts.note_table_debt, **payout)
    debt = debts.debts_of(run.house).get(game=game)
    run.ask(debts.settle_table_debt, table_debt_id=debt.id)
    run.ask(debts.note_table_debt, **payout, reopen=True)
    _advance(run, debt)


def _advance(run, debt):
    run.ask(debts.advance_table_debt, table_debt_id=debt.id)
    is_here = person(debt.payee) in map(person, run.visits(left_at=None))
    run.expect({person(debt.payer): debt.amount}, {"cash" if is_here else person(debt.payee): -debt.amount})


def _outcome(run):
    scores = [run.random.randrange(-50, 450) * 100 for _seat in range(3)]
    scores.append(100_000 - sum(scores) + (100 if run.chance(0.05) else 0))
    depth = run.pick([{"scores": tuple(scores)}] * 4 + [{"top": 2}, {"amounts": (900, -400, 0, -500)}])
    yakuman = (Yakuman(1, 3),) if run.chance(0.1) else ()
    outcome = Outcome(**depth, chips=run.pick([None, (3, -1, -1, -1)]), yakuman=yakuman)
    return rare_outcome(run, outcome) if run.rare_terms and run.chance(0.6) else outcome


def _settled(run, answer, outcome, tokens):
    game = Game.objects.get(pk=answer["id"])
    rules = settle(rate_of_game(game).profile, replace(outcome, rate=game.rate))
    shares = []
    for n, seat in enumerate(game.seats.select_related("visit", "payer")):
        won = (rules.result[n] if rules.result else 0) + rules.bonuses[n]
        given = rules.gifts[n] * _gets_gifts(run, seat)
        share = _share(run, seat, won, given, rules.fees[n], answer["discounts"][n])
        # Only chips and yakuman money cross the table in such a house.
        shares.append(replace(share, booked=won - rules.hand_money[n]) if run.books_results else share)
    return Settled(run.on_account, tuple(shares), tokens)


def _share(run, seat, won, gift, fee, discount):
    is_crew = seat.payer.is_crew
    if seat.terms.get("is_covered"):
        # A time pass leaves the top fee, and any other plan leaves nothing.
        plans = Admission.objects.filter(visit=seat.payer, is_cancelled=False)
        fee = max(fee - 300, 0) if all(plan.is_pass for plan in plans) else 0
    if run.policies.free_from and any(
        cut["kind"] == "many_games" for cut in seat.terms.get("reductions", ())
    ):
        assert seat.game.started_at.astimezone(run.house.zone).hour in FREE_HOURS
    assert 0 <= discount <= (0 if is_crew else min(fee, 300))
    fee = 0 if is_crew and not run.policies.crew_pay_fees else fee - discount
    rebate = min(fee, run.policies.crew_rebate) if is_crew else 0
    return Share(person(seat.visit), person(seat.payer), won, gift, fee, rebate)


def _gets_gifts(run, seat):
    return run.policies.crew_get_gifts or not seat.visit.is_crew


def _expect_ending(run, game_id, settled):
    run.model.settlements.setdefault(game_id, []).append(settled)
    paid = [minus(run.model.effects[entry]) for entry in run.model.gifts.get(game_id, {})]
    run.expect(settled.effect(), *paid, set_against_fees(run, game_id, settled))
