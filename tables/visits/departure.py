"""Checking a guest out."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.models import Entry
from tables.books.counter import face_values_of, stock_warnings
from tables.books.lines import Tokens, opposite, value_of
from tables.books.payments import Payment, StoredPayment, cashless_in, payments_of
from tables.core import limits
from tables.core.errors import Conflict
from tables.core.records import Id
from tables.core.yen import yen
from tables.floor.chairs import send_to_queue
from tables.floor.visits import present_guest, require_not_playing
from tables.houses.profiles import house_rates, token_names
from tables.models import House, Seat, Visit
from tables.plans.hourly import charge_time
from tables.prices.deposits import deposit_for
from tables.sales.checkout_discounts import undo_checkout_discount
from tables.sales.discounts import Reduction
from tables.sales.guest_bill import open_tabs_of
from tables.sales.leaving import Leaving
from tables.sales.paying import TabShare, pay_bill
from tables.visits.arrival import checked_tokens_of
from tables.visits.balances import VisitBalance, balance_at_checkout
from tables.writing.blind_counts import settings_of
from tables.writing.path import Write, use_case
from tables.writing.results import Posted

# Cash changes hands at the table too, so a balance says only roughly what someone holds.
LEEWAY = 5000


class CheckedOut(Posted):
    """`paid` is the cash to the guest, or from them if negative. Their account goes from `kept` to `left`."""

    token_value: int
    kept: int
    paid: int
    left: int
    # Cash that changed hands at the table: shown, never booked.
    table_cash: int | None
    discount: int
    change: int
    payments: list[StoredPayment]


@use_case("check_out", pgettext_lazy("audit", "Checked a guest out"))
def check_out(
    write: Write,
    *,
    visit_id: Id,
    tokens: Tokens | None = None,
    keep: bool = False,
    paid: int | None = None,
    payments: Sequence[Payment] = (),
    discount: Reduction | None = None,
    discount_on: Sequence[Id] = (),
    tabs: Sequence[TabShare] = (),
) -> CheckedOut:
    """Pay a guest's bill, and end their visit.

    The bill has their open tabs, any other `tabs`, and their account less the tokens handed in. `keep` leaves
    the account for next time, and `paid` settles a part of it. What they owe is taken in cash, or by
    `payments`. `discount_on` narrows the discount to some lines, as in `discount_checkout`.
    """
    visit = present_guest(write, visit_id)
    faces = face_values_of(write)
    tokens = checked_tokens_of(visit, tokens, faces)
    if paid is not None:
        limits.checked_change(paid, "paid", least=0)
    write.require_open_day()
    require_not_playing([visit])
    write.warn(*return_warnings(write, visit, tokens), routine=True)
    money, token_value = balance_at_checkout(write.house, visit), value_of(tokens, faces)
    write.warn(*excess_warnings(write.house, visit, money, token_value), routine=True)
    write.warn(*running_game_warnings(visit, money))
    charge_time(write, visit)

    named = {str(share.tab_id) for share in tabs}
    own = [TabShare(tab.id) for tab in open_tabs_of(visit) if str(tab.id) not in named]
    leaving = Leaving(visit, money.kept, tokens, faces, keep, paid, discount, discount_on)
    bill = pay_bill(write, tabs=[*own, *tabs], account=leaving, payments=payments or [Payment()])
    end_visit(write, visit)

    assert write.entry
    facts, is_known = write.entry.facts, visit.holds_tokens and money.balance is not None
    return {
        "id": str(visit.id),
        "entry": str(write.entry.id),
        "token_value": token_value,
        "kept": facts["paid"] + facts["left"] - token_value - facts.get("discount", 0),
        "paid": facts["paid"] + cashless_in(payments_of(write.entry)),
        "left": facts["left"],
        "table_cash": (money.in_hand or 0) - token_value if is_known else None,
        "discount": facts.get("discount", 0),
        "change": bill["change"],
        "payments": bill["payments"],
    }


def end_visit(write: Write, visit: Visit) -> None:
    visit.left_at = max(write.now, visit.arrived_at)
    visit.table = visit.chair = visit.next_table = None
    visit.save(update_fields=["left_at", "table", "chair", "next_table"])


def undo_departure(write: Write, entry: Entry, visit: Visit) -> None:
    if Visit.objects.filter(member=visit.member, crew=visit.crew, left_at=None).exists():
        message = _("%(name)s has come in again since. End that visit first.") % {"name": visit.name}
        raise Conflict("already_here", message)
    undo_checkout_discount(entry)
    visit.left_at = None
    visit.save(update_fields=["left_at"])
    send_to_queue(write, [visit])


def return_warnings(write: Write, visit: Visit, returned: Tokens) -> list[str]:
    return _container_warnings(write.house, visit, returned) + stock_warnings(write, opposite(returned))


def excess_warnings(house: House, visit: Visit, money: VisitBalance, handed_in: int) -> list[str]:
    """Warn if they hand in more than twice their running balance, and more than `LEEWAY` above it.

    If that balance is unknown, warn of a gain that is above the house's `large_payout`.
    """
    if handed_in <= LEEWAY:
        return []
    if money.in_hand is None:
        if handed_in - visit.funds <= settings_of(house).large_payout:
            return []
        message = _("%(name)s hands in %(amount)s, but was given only %(given)s. Check the count.")
        return [message % {"name": visit.name, "amount": yen(handed_in), "given": yen(visit.funds)}]
    held = max(money.in_hand, 0)
    if handed_in - held <= max(held, LEEWAY):
        return []
    message = _("%(name)s hands in %(amount)s, but should hold about %(held)s. Check the count.")
    return [message % {"name": visit.name, "amount": yen(handed_in), "held": yen(held)}]


def running_game_warnings(visit: Visit, money: VisitBalance) -> list[str]:
    """Warn if they handed over their seat in mid-game but still have its result or its fee."""
    if not money.is_in_play:
        return []
    seats = Seat.objects.filter(Q(visit=visit) | Q(payer=visit), is_running=True).exclude(player=visit)
    rows = seats.order_by("game__table__position").values_list(
        "visit", "game__table__name", "game__fees_ahead__facts"
    )
    result = _("%(name)s still bears the result of the game at %(table)s, which this does not settle.")
    fee = _("%(name)s has still to pay the fee for the game at %(table)s, which this does not settle.")
    return [
        (result if bearer == visit.id else fee) % {"name": visit.name, "table": table}
        for bearer, table, ahead in rows
        if bearer == visit.id or not (ahead and str(visit.id) in ahead["paid"])
    ]


def _container_warnings(house: House, visit: Visit, returned: Tokens) -> list[str]:
    """Warn of a returned token that their kit did not include.

    A cheap kit comes in a basket that is only a container, but looks just like one with a value.
    """
    if visit.is_crew or not returned:
        return []
    rates = house_rates(house)
    fee_class = visit.member.fee_class if visit.member else None
    expected = {
        kind
        for rate_id in visit.rates
        if rate_id in rates
        for kind in deposit_for([rates[rate_id]], fee_class).kit
    }
    # Any token that no kit holds, such as a chip, can be won at the table.
    strange = ({kind for rate in rates.values() for kind in rate.kit} & set(returned)) - expected
    if strange:
        held: Counter[str] = Counter()
        for facts in Entry.objects.filter(subject=visit.id, reversal=None).values_list("facts", flat=True):
            held.update(facts.get("tokens", {}))
            held.subtract(facts.get("returned", {}))
        strange -= set(+held)
    message = _(
        "%(token)s: %(name)s's deposit of %(deposit)s did not include one of value. "
        "Check that it is not just the container."
    )
    return [
        message
        % {"token": token_names(house).get(kind, kind), "name": visit.name, "deposit": yen(visit.deposit)}
        for kind in sorted(strange)
    ]
