"""What staff might do next at the counter and on the floor, and what each act should do to the money."""

from collections import Counter, defaultdict

import pytest

from ledger.models import Entry
from tables.board.reading import read_floor
from tables.board.suggestions import suggestions
from tables.books.lines import Moves
from tables.days import drawer, opening
from tables.games.perks import give_perk
from tables.games.starting import start_game
from tables.games.substitutes import hand_over_seat
from tables.journal.reversals import GAME_KINDS, reverse_entry
from tables.journal.undo import last_undoable, undo_action
from tables.members import contacts, credit, merging, register, tags
from tables.models import Offer, Seat, Visit
from tables.sales.paying import settle_account
from tables.seating import moves
from tables.visits import arrival, crew, departure, funds
from tests.simulation.fees_ahead import expect_fees_ahead, still_ahead
from tests.simulation.model import FACES, STUDENT_DEPOSIT, minus, standing_still, total, worth
from tests.simulation.run import Refused

STEPS = {}
# By run and entry number: how much it wrote off for each person. What it took back is negative.
WRITTEN_OFF = defaultdict(dict)


def step(weight):
    def register_step(act):
        STEPS[act] = weight
        return act

    return register_step


def person(visit):
    return str(visit.member_id or visit.crew_id)


def deposit_for(rates):
    return 6000 if "pin" in rates else 3000


@step(12)
def check_in(run):
    member, rates = run.member(), run.rates()
    deposit, repay = run.pick([0, 5000]) if run.on_account else None, run.pick([0, 0, 0, 0, 800])
    who = str(member.merged_into_id or member.id)
    repaid = _repayment(run, who, repay)
    request = {"member_id": member.id, "rates": rates, "deposit": deposit, "repay": repay}
    answer = run.ask(arrival.check_in, **request, confirm=run.chance(0.9))
    if repay:
        _expect_repayment(run, who, repaid, answer["entries"][0])
    if run.on_account:
        run.expect({"cash": deposit, who: -deposit})
    else:
        kit = {"card": 8, "basket": 1} if "pin" in rates else {"card": 9}
        if _has_small_deposit(answer["id"]):
            kit = {"card": STUDENT_DEPOSIT // FACES["card"]}
        run.expect({"cash": worth(kit)}, minus(kit))


def _has_small_deposit(visit_id):
    classes = Offer.objects.filter(is_retired=False, deposit=STUDENT_DEPOSIT)
    return Visit.objects.filter(pk=visit_id, member__fee_class__in=classes).exists()


def _by_kept_person(run, amounts):
    summed = Counter()
    for who, amount in amounts.items():
        while who in run.model.merged:
            who = run.model.merged[who]
        summed[who] += amount
    return summed


def _written_off(run, after=0):
    return _by_kept_person(run, total(*(one for number, one in WRITTEN_OFF[run].items() if number > after)))


def expect_taking_back(run, since, effect, written_off=None, entry_id=None):
    """A credit first cancels what was written off after the entry `since`."""
    ever, later = _written_off(run), _written_off(run, since.number)
    credits = _by_kept_person(run, minus(effect))
    cancelled = {who: max(min(credits[who], later[who], ever[who]), 0) for who in later}
    entry = run.expect(effect, cancelled, entry_id=entry_id)
    WRITTEN_OFF[run][entry.number] = total(written_off, minus(cancelled))
    return entry


def _repayment(run, who, amount):
    """The cash, and how much of it is beyond their debt and recovers what was written off."""
    held = sum(max(shift.funds, 0) for shift in run.visits(crew=who, left_at=None))
    owed = max(run.model.balances().get(who, 0) - held, 0)
    return amount, max(min(amount - owed, _written_off(run)[who]), 0)


def _expect_repayment(run, who, repaid, entry_id=None):
    amount, recovered = repaid
    entry = run.expect({"cash": amount, who: recovered - amount}, entry_id=entry_id)
    WRITTEN_OFF[run][entry.number] = {who: -recovered}


@step(2)
def change_rates(run):
    visit, rates = run.visit(), run.rates()
    answer = run.ask(arrival.change_rates, visit_id=visit.id, rates=rates, confirm=True)
    deposit = STUDENT_DEPOSIT if _has_small_deposit(visit.id) else deposit_for(rates)
    assert answer["deposit"] == (0 if run.on_account else deposit - visit.deposit)
    run.expect({"cash": worth(answer["tokens"])}, minus(answer["tokens"]))


@step(4)
def top_up_or_sell_back(run):
    visit, tokens, amount = run.visit(), run.tokens(), run.pick([500, 2000]) if run.on_account else None
    use_case = run.pick([funds.top_up, funds.sell_back])
    run.ask(use_case, visit_id=visit.id, tokens=tokens, amount=amount, confirm=run.chance(0.8))
    bought = {"cash": amount, person(visit): -amount} if amount else {"cash": worth(tokens), **minus(tokens)}
    run.expect(bought if use_case is funds.top_up else minus(bought))


@step(1)
def exchange(run):
    tokens, returned = run.tokens(10), {"basket": 1}
    run.ask(funds.exchange_tokens, visit_id=run.visit().id, returned=returned, tokens=tokens, confirm=True)
    run.expect(returned, minus(tokens), {"cash": worth(tokens) - worth(returned)})


@step(4)
def lend_draw_or_return(run):
    use_case = run.pick([funds.lend, crew.draw_float, crew.return_float, crew.clock_out])
    visit, tokens, cash = run.visit(crew__isnull=use_case is funds.lend), run.tokens(), run.pick([0, 4000])
    run.ask(use_case, visit_id=visit.id, tokens=tokens, cash=cash, confirm=True)
    lent = {"cash": -cash, person(visit): cash + worth(tokens), **minus(tokens)}
    run.expect(lent if use_case in (funds.lend, crew.draw_float) else minus(lent))


@step(2)
def clock_in(run):
    staff, tokens = run.pick([run.shop.clerk, run.shop.manager, run.shop.owner]).staff, run.tokens(10)
    run.ask(crew.clock_in, staff_id=staff.id, tokens=tokens, cash=300, confirm=True)
    run.expect({"cash": -300, str(staff.id): 300 + worth(tokens)}, minus(tokens))


@step(4)
def check_out(run):
    visit, tokens, keep = run.visit(), run.tokens(12), run.chance(0.3)
    owed = run.model.balances().get(person(visit), 0) + run.unpaid(visit) + still_ahead(run, visit)
    settled = 0 if keep else owed
    answer = run.ask(departure.check_out, visit_id=visit.id, tokens=tokens, keep=keep, confirm=True)
    assert answer["paid"] == worth(tokens) - settled
    run.expect(tokens, {"cash": settled - worth(tokens), person(visit): -settled})


@step(2)
def settle_or_write_off(run):
    who, amount = person(run.pick(run.visits())), run.pick([-700, 300, 1000])
    if run.chance(0.7):
        repaid = _repayment(run, who, amount)
        run.ask(settle_account, person_id=who, amount=amount, confirm=run.chance(0.8))
        _expect_repayment(run, who, repaid)
    else:
        run.ask(credit.write_off_debt, person_id=who, amount=amount, reason="回収不能")
        WRITTEN_OFF[run][run.expect({who: -amount}).number] = {who: amount}


@step(1)
def lend_write_off_and_recover(run):
    visit = run.visit(crew=None)
    who = person(visit)
    run.ask(funds.lend, visit_id=visit.id, cash=2000)
    run.expect({"cash": -2000, who: 2000})
    run.ask(credit.write_off_debt, person_id=who, amount=1500, reason="回収不能")
    WRITTEN_OFF[run][run.expect({who: -1500}).number] = {who: 1500}
    repaid = _repayment(run, who, run.pick([1000, 2000, 9000]))
    run.ask(settle_account, person_id=who, amount=repaid[0])
    _expect_repayment(run, who, repaid)


@step(1)
def check_out_in_part(run):
    visit, tokens, paid = run.visit(crew=None), run.tokens(12), run.pick([-500, 0, 300])
    run.ask(departure.check_out, visit_id=visit.id, tokens=tokens, paid=paid)
    run.expect(tokens, {"cash": -paid, person(visit): paid - worth(tokens)})


@step(1)
def leave_in_mid_game(run):
    """They keep the result, so it reaches an account whose visit has ended."""
    leaver, tokens = run.pick(run.game("running").seats.all()).player, run.tokens()
    terms = {"takes_result": False, "takes_fee": run.chance(0.5)}
    run.ask(hand_over_seat, visit_id=leaver.id, to_visit_id=run.visit(table=None).id, **terms)
    if Seat.objects.filter(visit=leaver, is_running=True).exists():
        with pytest.raises(Refused):
            run.ask(departure.check_out, visit_id=leaver.id, tokens=tokens, keep=True, confirm=False)
    run.ask(departure.check_out, visit_id=leaver.id, tokens=tokens, keep=True)
    run.expect(tokens, {"cash": -worth(tokens)})


@step(2)
def promise_a_seat_and_think_again(run):
    game = run.game("running")
    leaver = run.pick(game.seats.all()).player_id
    run.ask(moves.set_intent, visit_id=leaver, intent="last")
    run.ask(moves.seat_visit, visit_id=run.visit(table=None).id, table_id=game.table_id)
    if run.chance(0.6):
        run.ask(moves.set_intent, visit_id=leaver, intent=run.pick(["staying", "maybe_last"]))


@step(3)
def perk(run):
    run.ask(give_perk, visit_id=run.visit().id, offer_id=run.coupon)
    run.expect({})


@step(2)
def drawer_and_stock(run):
    amount, tokens = run.pick([-2400, 1000]), run.tokens(20)
    use_case, request, effect = run.pick(
        [
            (drawer.move_cash, {"amount": amount, "reason": "雑費"}, {"cash": amount}),
            (
                drawer.move_cash,
                {"amount": -540, "reason": "氷", "supplier": "見本商店", "tax": "reduced"},
                {"cash": -540},
            ),
            (drawer.move_to_safe, {"amount": amount}, {"cash": -amount}),
            (drawer.receive_tokens, {"tokens": tokens}, tokens),
        ]
    )
    run.ask(use_case, **request)
    run.expect(effect)


@step(0.6)
def merge(run):
    kept, duplicate = (member.merged_into_id or member.id for member in (run.member(), run.member()))
    run.ask(merging.merge_members, member_id=kept, duplicate_id=duplicate)
    run.model.merged[str(duplicate)] = str(kept)
    run.ask(register.add_member, details=register.MemberDetails("見本"))


@step(12)
def arrange(run):
    visit, table, sure = {"visit_id": run.visit().id}, {"table_id": run.table().id}, run.chance(0.7)
    party = [run.visit().id for _seat in range(run.pick([0, 1, 2, 3]))]
    use_case, request = run.pick(
        [
            *[(moves.seat_visit, {**visit, **table, "confirm": sure})] * 3,
            *[(moves.set_intent, {**visit, "intent": run.pick(Visit.Intent.values)})] * 3,
            (moves.unseat_visit, visit),
            (moves.set_away, {**visit, "away": not sure}),
            *[(moves.swap_seats, {**visit, "other_id": run.visit().id, "confirm": sure})] * 2,
            (moves.move_table, {**table, "to_table_id": run.table().id}),
            (moves.set_table_service, {**table, "in_service": run.chance(0.8)}),
            (moves.seat_table, {**table, "rate": run.pick(["ten3", "ten5"]), "visit_ids": party}),
        ]
    )
    run.ask(use_case, **request)


@step(1)
def note_a_wish(run):
    wish = run.pick(["apart", "together", None])
    run.ask(register.set_pairing, member_id=run.member().id, other_id=run.member().id, wish=wish)


@step(0.5)
def get_to_know_a_regular(run):
    run.caller, member = run.shop.manager, {"member_id": run.member().id}
    run.ask(tags.set_member_tags, **member, tags=[run.pick(["常連", "初心者"])])
    run.ask(contacts.set_member_contacts, **member, address="見本町1-1", emergency_phone="000-0000-0000")
    run.ask(contacts.set_contact_consent, **member, may_contact=True, contact_by="LINE")
    run.ask(contacts.note_invitation, **member)


@step(6)
def accept_a_suggestion(run):
    """Not through `ask`: a suggestion must never be refused."""
    offer = run.pick(suggestions(read_floor(run.house)))
    ids = [visit.id for visit in offer.visits]
    if offer.starts_game:
        start_game(run.caller, table_id=offer.table.id, rate=offer.rate.id, visit_ids=ids)
        expect_fees_ahead(run)
    else:
        moves.seat_visit(run.caller, visit_id=ids[0], table_id=offer.table.id)
    run.done["start_game" if offer.starts_game else "seat_visit"] += 1


@step(2)
def nonsense(run):
    visit, amount = run.visit(crew=None).id, run.pick([-300, 0.5, 10**9, True])
    use_case, request = run.pick(
        [
            (funds.top_up, {"visit_id": visit, "amount": amount, "tokens": {"card": amount}}),
            (funds.lend, {"visit_id": visit, "cash": amount}),
            (drawer.move_cash, {"amount": run.pick([0, 0.5, 10**9, True]), "reason": "雑費"}),
            (departure.check_out, {"visit_id": "nobody"}),
            (start_game, {"table_id": run.table().id, "rate": "ten5", "visit_ids": [visit] * 4}),
            (opening.open_day, {"float": 0}),
        ]
    )
    with pytest.raises(Refused):
        run.ask(use_case, **request)


@step(7)
def reverse(run):
    entries = Entry.objects.filter(book_id=run.house.book_id, id__in=list(run.model.effects)[-25:])
    entry, how = run.pick(entries.order_by("number")), run.pick([*Moves, Moves.NOW, Moves.NOW])
    run.ask(reverse_entry, entry_id=entry.id, reason="誤り", moves=how)
    _expect_reversal(run, entry, how)


@step(7)
def undo(run):
    line = run.pick(filter(None, [last_undoable(run.caller.staff)]))
    if line.entry and line.entry.id not in run.model.effects:
        raise Refused
    run.ask(undo_action, audit_line_id=line.id)
    if line.entry:
        for entry_id in reversed(line.details.get("entries", [line.entry.id])):
            _expect_reversal(run, Entry.objects.get(pk=entry_id), Moves.NOW)


def _expect_reversal(run, entry, how, visit_id=None):
    repayment = entry.facts.get("repayment")
    if repayment and Entry.objects.get(reverses=repayment).id not in run.model.effects:
        _expect_reversal(run, Entry.objects.get(pk=repayment), how, entry.subject)
    effect = minus(run.model.effects[entry.id])
    if how != Moves.NOW:
        charged_to = person(Visit.objects.get(pk=visit_id or entry.subject)) if how == Moves.MEMBER else None
        effect = standing_still(effect, charged_to, cashless=run.cashless)
    written_off, reversal = minus(WRITTEN_OFF[run].get(entry.number)), Entry.objects.get(reverses=entry)
    expect_taking_back(run, entry, effect, written_off, reversal.id)
    if entry.kind == "gift":
        del run.model.gifts[entry.subject][entry.id]
    elif entry.kind in GAME_KINDS and entry.kind not in ("advance", "fees_ahead"):
        run.model.settlements[entry.subject].pop()
    elif entry.id in run.model.undo:
        run.model.undo[entry.id]()
