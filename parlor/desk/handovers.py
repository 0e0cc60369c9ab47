"""Describing what to take and hand over, as the rows of desk/handover.html."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from ledger.accounts import Kind, Ref
from ledger.posting import Line
from parlor.desk.phrases import handful, member_label
from parlor.web.forms import ActionForm
from parlor.wording.money import money
from rules.errors import RuleError
from tables.books.handover import handover_of
from tables.core.errors import Refusal
from tables.core.records import by_id
from tables.games.prepayment import FEE_AHEAD
from tables.models import CashlessMethod, House, Member, Staff


@dataclass(frozen=True)
class HandoverRow:
    """`way` is "in", "out", or "account" where nothing crosses the counter."""

    way: str
    label: str
    what: str


def handover_rows(house: House, lines: Iterable[Line], change: int = 0) -> list[HandoverRow]:
    """Describe what the lines move.

    `change` is cash that goes both ways, such as a kit's coins, so no line has it.
    """
    lines = list(lines)
    moved = handover_of(lines)
    rows = []
    for way, label, sign in (
        ("in", pgettext("handover", "To take"), 1),
        ("out", pgettext("handover", "To hand over"), -1),
    ):
        tokens = {kind: count for kind, count in moved.tokens.items() if count * sign > 0}
        cash = max(moved.cash * sign, 0) + change
        if tokens or cash:
            rows.append(HandoverRow(way, label, handful(house, tokens, cash)))
    methods = by_id(CashlessMethod.objects.order_by("position"), house, map(UUID, moved.cashless))
    for method in methods.values():
        amount = moved.cashless[str(method.id)]
        label = _("To take by %(method)s") if amount > 0 else _("To refund by %(method)s")
        rows.append(
            HandoverRow("in" if amount > 0 else "out", label % {"method": method.name}, money(abs(amount)))
        )
    on_account = {line.ref for line in lines if line.amount and line.tag != FEE_AHEAD}
    for account, name in account_names(house, moved.accounts).items():
        amount = moved.accounts[account]
        label = _("Charged to %(name)s's account") if amount > 0 else _("Credited to %(name)s's account")
        if account not in on_account:
            label = _("Paid in advance by %(name)s")
        rows.append(HandoverRow("account", label % {"name": name}, money(abs(amount))))
    if (cancelled := -sum(line.amount for line in lines if line.ref.kind == Kind.BAD_DEBTS)) > 0:
        rows.append(
            HandoverRow("account", _("Taken off the debt that was written off"), money(abs(cancelled)))
        )
    return rows


def handover_preview(form: ActionForm[Any]) -> dict[str, Any]:
    """For desk/handover_preview.html: what the form would move as it stands, or why it would be refused."""
    try:
        _answer, lines = form.trial()
    except Refusal as refusal:
        return {"problem": refusal.message}
    except RuleError as error:
        return {"problem": form.describe(error)}
    return {"handover": handover_rows(form.house, lines)}


def handover_text(house: House, lines: Iterable[Line], change: int = 0) -> str:
    """The handover in one line, for a toast."""
    return " / ".join(f"{row.label}: {row.what}" for row in handover_rows(house, lines, change))


def account_names(house: House, accounts: Collection[Ref]) -> dict[Ref, str]:
    if not accounts:
        return {}
    keys = {
        kind: [UUID(ref.key) for ref in accounts if ref.kind == kind] for kind in (Kind.MEMBER, Kind.CREW)
    }
    members = by_id(Member.objects.order_by("number"), house, keys[Kind.MEMBER]).values()
    crew = by_id(Staff.objects.order_by("name"), house, keys[Kind.CREW]).values()
    return {**{one.account: member_label(one) for one in members}, **{one.account: one.name for one in crew}}
