"""What the wall shows of leagues: each division's table, under the names that were agreed to."""

import datetime
from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.core.cache import caches
from django.db.models import Q
from django.utils.translation import get_language, pgettext

from parlor.wording.numbers import points
from tables.leagues.reading import public_names, read_season, seasons_under_way
from tables.models import AuditLine, House, RoundTable, Season
from tables.reports.actions import routine_actions_of

CACHE_SECONDS = 600
# Routine work in these packages changes a league's table only through the result of one of its games.
_FLOOR_WORK = ("bookings", "games", "plans", "rentals", "sales", "scoresheets", "seating", "visits")


def league_tables(house: House, date: datetime.date) -> list[dict[str, Any]]:
    """Reading a season means reading all its games, so this is kept until a write may have changed it."""
    seasons = list(seasons_under_way(house, date))
    if not seasons:
        return []
    key = f"league-tables:{house.id}:{get_language()}"
    version = (_last_change(house, seasons), [season.id for season in seasons])
    kept_version, tables = caches["process"].get(key, (None, []))
    if kept_version != version:
        tables = list(_division_tables(seasons))
        caches["process"].set(key, (version, tables), CACHE_SECONDS)
    return list(tables)


def _last_change(house: House, seasons: list[Season]) -> UUID | None:
    games = RoundTable.objects.filter(round__event__season__in=seasons).values("game")
    changes = AuditLine.objects.filter(~Q(action__in=routine_actions_of(_FLOOR_WORK)) | Q(subject__in=games))
    return changes.filter(house=house).order_by("-number").values_list("id", flat=True).first()


def _division_tables(seasons: list[Season]) -> Iterator[dict[str, Any]]:
    """A division in which nobody has agreed to be named would tell the room nothing."""
    for view in map(read_season, seasons):
        names, nameless = public_names(view), pgettext("wall", "(no name)")
        for division in view.divisions:
            placed = [row for row in division.rows if row.standing.place]
            if any(row.member.id in names for row in placed):
                yield {
                    "title": division.name or view.season.name,
                    "note": view.season.name if division.name else "",
                    "games": pgettext("attended", "Days"),
                    "figure": pgettext("season", "Total"),
                    "rows": [
                        {
                            "place": row.standing.place,
                            "name": names.get(row.member.id, nameless),
                            "games": row.standing.attended,
                            "figure": points(row.standing.total),
                            "move": row.standing.move,
                        }
                        for row in placed
                    ],
                }
