"""The house's tables."""

from typing import TypedDict

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.errors import Conflict
from tables.core.records import Id, find, one_or_none
from tables.floor.holds import require_not_rented
from tables.models import AuditLine, Game, House, Role, Table
from tables.writing.path import Topic, Write, use_case


def tables_of(house: House) -> QuerySet[Table]:
    return Table.objects.filter(house=house, is_retired=False)


def find_table(write: Write, table_id: Id) -> Table:
    return find(tables_of(write.house), table_id)


def game_at(table: Table) -> Game | None:
    return one_or_none(Game.objects.filter(table=table, state=Game.State.RUNNING))


def require_idle(table: Table) -> None:
    """Refuse if a game or a rental is running at the table."""
    require_not_rented(table)
    if game := game_at(table):
        starts = AuditLine.objects.filter(house_id=table.house_id, at=game.started_at).order_by("-number")
        name = starts.values_list("actor__name", flat=True).first() or ""
        message = _("A game is in play at %(table)s. %(name)s started it.") % {
            "table": table.name,
            "name": name,
        }
        raise Conflict("table_busy", message)


def require_in_service(table: Table) -> None:
    """Refuse if the table is rented or out of service."""
    require_not_rented(table)
    if not table.in_service:
        raise Conflict("out_of_service", _("%(table)s is out of service.") % {"table": table.name})


class AddedTables(TypedDict):
    tables: list[str]


@use_case("add_tables", pgettext_lazy("audit", "Added tables"), topic=Topic.SETTINGS, role=Role.MANAGER)
def add_tables(write: Write, *, count: int) -> AddedTables:
    limits.checked_number(count, "tables", most=limits.TABLES - tables_of(write.house).count())
    first = Table.objects.filter(house=write.house).count() + 1
    added = Table.objects.bulk_create(
        Table(
            house=write.house,
            name=_("Table %(number)s") % {"number": number},
            position=number,
            added_on_day=write.day.number,
        )
        for number in range(first, first + count)
    )
    return {"tables": [str(table.id) for table in added]}
