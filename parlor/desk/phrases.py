"""Short phrases for what changes hands, and for who is meant."""

from collections import Counter
from collections.abc import Mapping

from django.utils.translation import gettext as _

from parlor.templatetags.figures import amount
from tables.houses.profiles import token_names
from tables.models import Game, House, Member, Visit


def handful(house: House, tokens: Mapping[str, int], cash: int = 0) -> str:
    """Such as "9 cards + 300 in cash"."""
    names = token_names(house) if any(tokens.values()) else {}
    parts = [
        _("%(token)s × %(count)s") % {"token": names.get(kind, kind), "count": abs(count)}
        for kind, count in tokens.items()
        if count
    ]
    if cash:
        parts.append(_("%(amount)s in cash") % {"amount": amount(abs(cash))})
    return " + ".join(parts) or _("Nothing")


def game_title(game: Game) -> str:
    return _("%(table)s, game %(number)s") % {"table": game.table.name, "number": game.number}


def member_label(member: Member) -> str:
    return f"{member.name} (No.{member.number})"


def visit_label(visit: Visit) -> str:
    return member_label(visit.member) if visit.member else _("%(name)s (crew)") % {"name": visit.name}


def short_names(visits: list[Visit]) -> dict[object, str]:
    """Names by visit id, with the member's number only where two people share a name."""
    people = {(visit.name, visit.account) for visit in visits}
    shared = Counter(name for name, _account in people)
    return {
        visit.id: f"{visit.name} #{visit.member.number}"
        if visit.member and shared[visit.name] > 1
        else visit.name
        for visit in visits
    }
