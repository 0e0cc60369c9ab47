"""Checking a guest in, and changing the rates they accept."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal, NotRequired

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.models import Entry
from rules.handovers import split_into_tokens
from tables.books.counter import checked_tokens, face_values_of, stock_warnings
from tables.books.lines import Tokens, cash_in, opposite, tokens_handed_out, value_of
from tables.books.payments import CASH, Payment
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.kinds import EVENT_RATE, CashFlow, EntryKind
from tables.core.records import Id
from tables.core.yen import yen
from tables.floor.chairs import send_to_queue
from tables.floor.visits import on_account, post_to_visit, present_guest, require_present
from tables.houses.profiles import HouseRate, house_rates, pick_rate
from tables.members.credit import kept_for
from tables.members.register import find_member
from tables.models import Game, Member, Seat, Visit
from tables.plans.admitting import Admitted, Wanted, admit_visit
from tables.prices.deposits import deposit_for
from tables.sales.deposits import deposit_lines
from tables.sales.paying import Repayment, pay_bill
from tables.writing.path import Write, use_case
from tables.writing.results import Posted

USUAL: Final = "usual"


@dataclass(frozen=True)
class Kit:
    """For `deposit` in cash, the guest gets `tokens` and `coins`. All three are negative for a refund."""

    deposit: int
    tokens: dict[str, int]
    coins: int


def _accepted_rates(rates: dict[str, HouseRate], rate_ids: Sequence[str]) -> list[HouseRate]:
    chosen = {pick_rate(rates, rate_id, "rates").id for rate_id in rate_ids}
    if not chosen:
        raise BadInput("no_rates", _("Choose at least one rate."), "rates")
    accepted = [rate for rate in rates.values() if rate.id in chosen]
    if len({rate.profile.custody for rate in accepted}) > 1:
        raise BadInput(
            "mixed_custody", _("Rates played with tokens and on account cannot be mixed."), "rates"
        )
    return accepted


def _kit_difference(visit: Visit, accepted: Sequence[HouseRate], faces: Tokens, tokens: Tokens | None) -> Kit:
    if not visit.holds_tokens:
        return Kit(0, {}, 0)
    difference = (
        deposit_for(accepted, visit.member.fee_class if visit.member else None).amount - visit.deposit
    )
    if tokens is None:
        tokens, _coins = split_into_tokens(abs(difference), accepted[0].profile.tokens)
    kit = _kit(abs(difference), tokens, faces)
    return kit if difference >= 0 else Kit(difference, opposite(kit.tokens), -kit.coins)


class CheckedIn(Posted):
    balance: int | None
    kept: int
    deposit: int
    tokens: dict[str, int]
    coins: int
    plan: NotRequired[Admitted]
    entries: NotRequired[list[str]]


class ChangedRates(Posted):
    rates: list[str]
    deposit: int
    tokens: dict[str, int]
    coins: int


@use_case("check_in", pgettext_lazy("audit", "Checked a guest in"))
def check_in(
    write: Write,
    *,
    member_id: Id,
    rates: Sequence[str],
    deposit: int | Literal["usual"] | None = None,
    tokens: Tokens | None = None,
    age_checked: bool = False,
    repay: int = 0,
    repay_method: str = CASH,
    deposit_method: str = CASH,
    plan_id: Id | None = None,
    holding_id: Id | None = None,
    again_id: Id | None = None,
    payments: Sequence[Payment] = (),
    on_bill: bool = False,
) -> CheckedIn:
    """Check a guest in. `repay` goes towards a debt, and is undone with the check-in.

    Under account custody, the `USUAL` deposit is that of `deposit_for`, less the guest's balance.
    The last five arguments put them on a plan, as in `Wanted`.
    """
    limits.checked_sum(repay, "repay", least=0)
    member = find_member(write, member_id)
    accepted = _accepted_rates(house_rates(write.house), rates)
    faces = face_values_of(write)
    custody = accepted[0].profile.custody
    usual = deposit_for(accepted, member.fee_class)
    if custody == "table":
        kit = _kit(usual.amount, usual.kit if tokens is None else tokens, faces)
        if deposit not in (None, USUAL, kit.deposit):
            message = _("The deposit for these rates is %(deposit)s.") % {"deposit": yen(kit.deposit)}
            raise BadInput("fixed_deposit", message, "deposit")
    else:
        refuse_tokens_on_account(tokens)
        if deposit == USUAL:
            held = max(kept_for(write.house, member.account), 0)
            deposit = max(usual.amount - held, 0)
        kit = Kit(limits.checked_sum(deposit or 0, "deposit", least=0), {}, 0)
    day = write.require_open_day()
    _require_admissible(write, member)
    write.warn(*stock_warnings(write, kit.tokens))

    visit = Visit.objects.create(
        house=write.house,
        member=member,
        day=day,
        custody=custody,
        rates=[rate.id for rate in accepted],
        deposit=kit.deposit,
        funds=kit.deposit,
        arrived_at=write.now,
        waiting_since=write.now,
        queue_number=write.house.write_count,
    )
    lines = deposit_lines(write, kit.deposit, deposit_method, coins=kit.coins)
    lines += tokens_handed_out(kit.tokens, faces) if visit.holds_tokens else [on_account(visit, kit.deposit)]
    facts: dict[str, object] = {"funds": kit.deposit, "tokens": kit.tokens}
    first = len(write.entry_ids)
    if repay:
        repaid = pay_bill(write, account=Repayment(member.id, repay), payments=[Payment(repay_method)])
        facts["repayment"] = repaid["entry"]
    entry = write.post(EntryKind.CHECK_IN, lines, subject=visit.id, facts=facts)
    member.usual_rates, member.last_visit_at = visit.rates, write.now
    member.age_checked |= age_checked
    member.save(update_fields=["usual_rates", "last_visit_at", "age_checked"])
    admitted = None
    if wanted := Wanted(plan_id, holding_id, again_id, payments, on_bill):
        _admission, admitted = admit_visit(write, visit, wanted, since=write.now)
        # Undo reverses the check-in, which takes the plan with it.
        write.entry, write.details = entry, {}
    kept = kept_for(write.house, member.account)
    checked_in: CheckedIn = {
        "id": str(visit.id),
        "entry": str(entry.id),
        "balance": visit.funds if visit.holds_tokens else kept,
        "kept": kept,
        "deposit": kit.deposit,
        "tokens": kit.tokens,
        "coins": kit.coins,
    }
    if admitted:
        checked_in["plan"] = admitted
    if admitted or repay:
        checked_in["entries"] = write.entry_ids[first:]
    return checked_in


def check_in_for_event(write: Write, member: Member) -> Visit:
    """Check an entrant in with no deposit and no rate, so that they are offered no other seat."""
    day = write.require_open_day()
    _require_admissible(write, member)
    visit = Visit.objects.create(
        house=write.house,
        member=member,
        day=day,
        custody="account",
        arrived_at=write.now,
        waiting_since=write.now,
        queue_number=write.house.write_count,
    )
    write.post(EntryKind.CHECK_IN, [], subject=visit.id, facts={"funds": 0, "tokens": {}})
    member.last_visit_at = write.now
    member.save(update_fields=["last_visit_at"])
    return visit


@use_case("change_rates", pgettext_lazy("audit", "Changed a guest's rates"))
def change_rates(
    write: Write, *, visit_id: Id, rates: Sequence[str], tokens: Tokens | None = None
) -> ChangedRates:
    """Change the rates that a guest accepts. Under table custody, also settle the difference in deposit."""
    visit = present_guest(write, visit_id)
    offered = house_rates(write.house)
    for rate_id in rates:
        _require_same_custody(visit, pick_rate(offered, rate_id, "rates"))
    accepted = _accepted_rates(offered, rates)
    write.require_open_day()
    faces = face_values_of(write)
    kit = _kit_difference(visit, accepted, faces, tokens)
    write.warn(*stock_warnings(write, kit.tokens))
    before = visit.rates
    _set_rates(write, visit, [rate.id for rate in accepted], kit.deposit)
    lines = [cash_in(kit.deposit - kit.coins, CashFlow.DEPOSITS), *tokens_handed_out(kit.tokens, faces)]
    facts = {"tokens": kit.tokens, "rates": visit.rates, "rates_before": before}
    entry = post_to_visit(write, visit, EntryKind.RATE_CHANGE, lines, funds=kit.deposit, **facts)
    return {
        "id": str(visit.id),
        "entry": str(entry.id),
        "rates": visit.rates,
        "deposit": kit.deposit,
        "tokens": kit.tokens,
        "coins": kit.coins,
    }


def undo_check_in(write: Write, entry: Entry, visit: Visit) -> None:
    require_present(visit)
    seats = Seat.objects.exclude(game__state=Game.State.WITHDRAWN)
    later = Entry.objects.filter(subject=visit.id, number__gt=entry.number, reversal=None, reverses=None)
    played = seats.filter(Q(visit=visit) | Q(payer=visit) | Q(is_running=True, player=visit))
    if later.exists() or played.exists() or seats.filter(is_running=True, cover=visit).exists():
        message = _("%(name)s has played or moved money since. Undo that first, or check them out.")
        raise Conflict("visit_in_use", message % {"name": visit.name})
    visit.is_cancelled, visit.left_at = True, max(write.now, visit.arrived_at)
    visit.table = visit.chair = visit.next_table = None
    visit.save()


def undo_rate_change(write: Write, entry: Entry, visit: Visit) -> None:
    if visit.rates != entry.facts["rates"]:
        raise Conflict("changed_since", _("The rates have been changed again since. Undo that first."))
    _set_rates(write, visit, entry.facts["rates_before"], -entry.facts["funds"])


def checked_tokens_of(visit: Visit, tokens: Tokens | None, faces: Tokens) -> dict[str, int]:
    """Like `checked_tokens`, but refuse any tokens for a guest who plays on account."""
    if not visit.holds_tokens:
        refuse_tokens_on_account(tokens)
    return checked_tokens(tokens, faces)


def refuse_tokens_on_account(tokens: Tokens | None, field: str = "tokens") -> None:
    if tokens and any(tokens.values()):
        raise BadInput("no_tokens_on_account", _("Play on account uses no tokens."), field)


def _kit(deposit: int, tokens: Tokens, faces: Tokens) -> Kit:
    tokens = checked_tokens(tokens, faces)
    coins = deposit - value_of(tokens, faces)
    if coins < 0:
        message = _("Those tokens are worth more than the %(deposit)s that changes hands.")
        raise BadInput("kit_too_large", message % {"deposit": yen(deposit)}, "tokens")
    return Kit(deposit, tokens, coins)


def _require_same_custody(visit: Visit, rate: HouseRate) -> None:
    if rate.profile.custody == visit.custody:
        return
    if visit.holds_tokens:
        message = _("%(rate)s is played on account, and %(name)s holds tokens. Check them out and in again.")
    else:
        message = _(
            "%(rate)s is played with tokens, and %(name)s is on account. Check them out and in again."
        )
    raise BadInput("mixed_custody", message % {"rate": rate.name, "name": visit.name}, "rates")


def _set_rates(write: Write, visit: Visit, rate_ids: list[str], more_deposit: int) -> None:
    seat = Seat.objects.filter(player=visit, is_running=True).select_related("game").first()
    if seat and seat.game.rate not in (*rate_ids, EVENT_RATE):
        message = _("%(name)s is playing at a rate that would be dropped. Change it after this game.")
        raise Conflict("is_playing", message % {"name": visit.name}, "rates")
    visit.rates = rate_ids
    visit.deposit += more_deposit
    if visit.next_table and visit.next_table.rate not in rate_ids:
        visit.next_table = None
    visit.save(update_fields=["rates", "deposit", "next_table"])
    if visit.table and not visit.accepts(visit.table.rate):
        send_to_queue(write, [visit])


def _require_admissible(write: Write, member: Member) -> None:
    if Visit.objects.filter(member=member, left_at=None).exists():
        raise Conflict("already_here", _("%(name)s is already checked in.") % {"name": member.name})
    if member.bar_reason:
        message = _("%(name)s is barred from entry: %(reason)s")
        raise Conflict("barred", message % {"name": member.name, "reason": member.bar_reason})
    if member.is_minor_on(write.now.astimezone(write.house.zone).date()):
        raise Conflict("under_age", _("%(name)s is under 18 and may not enter.") % {"name": member.name})
