"""A suspicion in plain words: what may have happened, and what to check."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from tables.days.diagnosis.evidence import Cause, Change, Suspicion


def word_cause(suspicion: Suspicion, faces: Mapping[str, int], names: Mapping[str, str]) -> tuple[str, str]:
    """A title and an explanation."""
    piles = [
        _("%(value)s yen") % {"value": f"{pile:,}"} if isinstance(pile, int) else names.get(pile, pile)
        for pile in suspicion.piles
    ]
    net = suspicion.difference.value(faces)
    title, text = _words(suspicion, is_short=net < 0)
    if piles:
        text += " " + _("Count these again: %(piles)s.") % {"piles": " / ".join(piles)}
    return title, text


def word_change(change: Change, names: Mapping[str, str]) -> str:
    parts = [(_("Cash"), change.cash), *((names.get(kind, kind), n) for kind, n in change.tokens.items())]
    return " / ".join(f"{name} {amount:+,}".replace(" -", " −") for name, amount in parts if amount)


def _words(suspicion: Suspicion, *, is_short: bool) -> tuple[str, str]:
    match suspicion.cause:
        case Cause.CANCEL_OUT:
            return _("Cash and tokens cancel out"), _(
                "A fee may have come in another form than was noted, "
                "or a top-up, sell-back or exchange may not match the record."
            )
        case Cause.FEE:
            return _("The same as one fee"), (
                _("One player's fee, or one game's fees, may not have been collected.")
                if is_short
                else _("A fee may have been collected twice, or taken for a game that is not recorded.")
            )
        case Cause.DEPOSIT:
            return _("The same as one deposit"), (
                _("A deposit or top-up may not have been paid, or its tokens were handed over twice.")
                if is_short
                else _("A deposit like these may be unrecorded, or its tokens were never handed over.")
            )
        case Cause.GIFT:
            return _("The same as one yakuman gift"), (
                _("A gift may have been paid twice, or paid without being recorded.")
                if is_short
                else _("A gift may have been recorded but not handed over.")
            )
        case Cause.PAYOUT:
            return _("The same as one payout or cash movement"), (
                _("It may have been paid twice, or what was due never reached the drawer.")
                if is_short
                else _("It may have been recorded while the money stayed in the drawer.")
            )
        case Cause.TWICE:
            return _("An entry made twice"), _("These entries are alike. If it happened once, reverse one.")
        case Cause.DIRECTION:
            return _("An entry in the wrong direction"), _(
                "The difference is exactly double this entry. In and out may have been mixed up."
            )
        case Cause.SWAPPED_DIGITS:
            return _("Swapped digits"), _(
                "Two neighbouring digits the other way round, as in 1,260 for 1,620, would explain it."
            )
        case Cause.MISCOUNT:
            return _("A miscount"), _("A few pieces or one bundle counted wrong would explain it.")
        case Cause.GAP:
            return _("A game that was not recorded"), _(
                "The drawer is over by about one game's fees, "
                "and there was time for another game before, during or after these."
            )
        case Cause.CORRECTION:
            return _("A correction that moved no money"), _(
                "The books moved cash or tokens for this correction. The drawer may not have followed."
            )
