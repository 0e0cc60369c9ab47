from typing import Any

from django import template

from tables.games.debts import open_debts_of
from tables.models import Member, Staff

register = template.Library()


@register.inclusion_tag("desk/table_debts.html", takes_context=True)
def table_debts(context: template.Context, person: Member | Staff) -> dict[str, Any]:
    """What this person owes other players after a correction, or is owed by them."""
    return {"debts": open_debts_of(person), "desk_is_closed": context.get("desk_is_closed")}
