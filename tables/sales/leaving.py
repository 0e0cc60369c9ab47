"""A leaving guest's place on a bill: their whole account, less the tokens that they hand in."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from tables.books.lines import Tokens, cash_in, tokens_taken_back, value_of
from tables.books.payments import ACCOUNT, Owed, Paid, post_paid
from tables.core.errors import BadInput, Conflict
from tables.core.kinds import CashFlow, EntryKind
from tables.core.records import Id
from tables.core.yen import yen
from tables.floor.visits import on_account
from tables.members.credit import require_debt_allowed
from tables.models import Visit
from tables.sales.checkout_discounts import CheckoutDiscount, discount_checkout
from tables.sales.discounts import Reduction
from tables.sales.guest_bill import is_on_guests_receipt
from tables.sales.tab_sales import TabSale
from tables.writing.path import Write


@dataclass(frozen=True)
class Leaving:
    """`kept` is their account before the bill. The fields after `faces` are as in `check_out`."""

    visit: Visit
    kept: int
    tokens: Tokens
    faces: Tokens
    keep: bool = False
    paid: int | None = None
    discount: Reduction | None = None
    discount_on: Sequence[Id] = ()


def owed_on_leaving(write: Write, leaving: Leaving, sales: Sequence[TabSale]) -> Owed:
    """The sales go on their account first, so that their deposit and tokens pay for them too.

    Each must be or become theirs, or it would be refunded and receipted to the wrong person.
    """
    visit, off = leaving.visit, CheckoutDiscount()
    for sale in sales:
        _put_on_account(write, sale, visit)
    if leaving.discount:
        off = discount_checkout(write, visit, leaving.discount, leaving.discount_on)
    kept = leaving.kept - sum(sale.amount for sale in sales)
    token_value = value_of(leaving.tokens, leaving.faces)
    due = token_value + kept + off.amount
    paid = _paid_to(leaving, due, token_value)
    require_debt_allowed(write, left := due - paid)
    lines = [
        *tokens_taken_back(leaving.tokens, leaving.faces),
        on_account(visit, left - kept),
        cash_in(-max(paid, 0), CashFlow.PAYOUTS),
        *off.lines,
    ]
    facts = {"funds": 0, "returned": leaving.tokens, "paid": paid, "left": left, **off.facts}
    return Owed(max(-paid, 0), EntryKind.CHECKOUT, CashFlow.PAYOUTS, lines, visit.id, facts, off.reason)


def _put_on_account(write: Write, sale: TabSale, visit: Visit) -> None:
    tab = sale.tab
    # A tab's entries are found by its visit, so only one without any can become this guest's.
    if tab.visit_id is None and tab.member_id in (None, visit.member_id) and not sale.shares.history.entries:
        tab.visit, sale.facts["joined"] = visit, True
    if (tab.visit or tab).member_id != visit.member_id:
        message = _("%(name)s: this bill is someone else's, or is partly paid. Open it to take payment.")
        raise Conflict("other_payer", message % {"name": tab.name})
    tab.at_checkout = tab.visit_id == visit.id and is_on_guests_receipt(sale.shares)
    sale.facts["was_open"] = True
    paid = Paid(ACCOUNT, sale.amount, member=str(visit.member_id), visit=str(visit.id))
    sale.mark_sold(write, post_paid(write, sale.owed(), [paid]))


def _paid_to(leaving: Leaving, due: int, token_value: int) -> int:
    """What goes to the guest now, of what is `due` to them. Either is negative if it comes from them."""
    if leaving.paid is None:
        return token_value if leaving.keep else due
    if leaving.paid < min(due, 0):
        message = _("There is only %(most)s to receive from them.") % {"most": yen(-due)}
        raise BadInput(
            "out_of_range", message if due < 0 else _("There is nothing to receive from them."), "paid"
        )
    if leaving.paid > (most := max(due, token_value)):
        message = _("At most %(most)s can be paid to them.") % {"most": yen(most)}
        raise BadInput("out_of_range", message, "paid")
    return leaving.paid
