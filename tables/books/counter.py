"""Checks on tokens that cross the counter."""

from django.utils.translation import gettext as _

from ledger.accounts import Kind, Ref, balances, face_values
from tables.books.lines import Tokens, value_of
from tables.core import limits
from tables.core.errors import BadInput
from tables.core.yen import yen
from tables.houses.profiles import token_names
from tables.writing.blind_counts import counts_blind, settings_of
from tables.writing.path import Write


def face_values_of(write: Write) -> dict[str, int]:
    return face_values(write.house.book_id)


def checked_tokens(
    tokens: Tokens | None, faces: Tokens, field: str = "tokens", *, most: int = limits.GUEST_SUM
) -> dict[str, int]:
    """Validate token counts, worth at most `most` in all, and drop the zeros."""
    tokens = tokens or {}
    for kind, count in tokens.items():
        if kind not in faces:
            message = _("This house has no token called “%(kind)s”.") % {"kind": kind[:40]}
            raise BadInput("unknown_token", message, field)
        limits.checked_number(count, field, least=0, most=limits.TOKEN_COUNT)
    if value_of(tokens, faces) > most:
        message = _("Those tokens are worth more than the limit of %(most)s.") % {"most": yen(most)}
        raise BadInput("too_large", message, field)
    return {kind: count for kind, count in tokens.items() if count}


def require_some(*amounts: object, field: str = "tokens") -> None:
    if not any(amounts):
        raise BadInput("nothing", _("Enter how much changes hands."), field)


def stock_warnings(write: Write, handed_out: Tokens) -> list[str]:
    """Warn if more tokens go out than are in stock, or more come back (negative) than are out."""
    if not handed_out:
        return []
    if write.caller.token_id is None and counts_blind(write.staff):
        return _large_count_warnings(write, handed_out)
    held = balances(write.house.book_id, Kind.STOCK, Kind.OUT)
    warnings = []
    for kind, count in handed_out.items():
        have = held.get(Ref(Kind.STOCK if count > 0 else Kind.OUT, unit=kind), 0)
        if count and abs(count) > have:
            # Leave the books' count out of the message, because a role that counts blind must not learn it.
            if count > 0:
                message = _("%(token)s: %(count)s to hand over is more than the books have in stock.")
            else:
                message = _("%(token)s: %(count)s coming back is more than the books have out.")
            name = token_names(write.house).get(kind, kind)
            warnings.append(message % {"token": name, "count": abs(count)})
    return warnings


def _large_count_warnings(write: Write, tokens: Tokens) -> list[str]:
    """Warn by value alone, so that staff who count blind cannot find the stock by trying counts."""
    value = abs(value_of(tokens, face_values_of(write)))
    message = _("These tokens are worth %(amount)s. That is a large sum: check the count.")
    return [message % {"amount": yen(value)}] if value > settings_of(write.house).large_payout else []
