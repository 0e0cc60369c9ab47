"""Warnings for a correction that extends a rental into another use of its table."""

from datetime import datetime, timedelta

from django.utils.translation import gettext as _

from tables.core.clock import to_minute
from tables.models import Day, Game, Rental, Table
from tables.rentals.occupancy import occupancy_between, occupancy_of
from tables.writing.path import Write

_PLAYED = (Game.State.FINISHED, Game.State.ABANDONED)
_MINUTE = timedelta(minutes=1)


def overlap_warnings(write: Write, rental: Rental, since: datetime, until: datetime) -> list[str]:
    """Warn of other rentals or games at its table in this span. Call it after saving the new times."""
    warnings = []
    for own in occupancy_of(Rental.objects.filter(pk=rental.pk)):
        start, end = max(own.start, since), min(own.end or until, until)
        if start >= end:
            continue
        table = Table.objects.get(pk=own.table_id)
        rented = [
            (other.start, other.end or write.now)
            for other in occupancy_between(write.house, start, end + _MINUTE)
            if other.table_id == table.id and other.rental_id != rental.id
        ]
        for message, spans in (
            (_("%(table)s was rented to another group from %(start)s to %(end)s."), rented),
            (_("A game was played at %(table)s from %(start)s to %(end)s."), _games(write, table, start)),
        ):
            if met := [span for span in spans if to_minute(span[0]) <= end and to_minute(span[1]) > start]:
                first, last = (f"{moment.astimezone(write.house.zone):%H:%M}" for moment in max(met))
                warnings.append(message % {"table": table.name, "start": first, "end": last})
    return warnings


def _games(write: Write, table: Table, since: datetime) -> list[tuple[datetime, datetime]]:
    # Filter by a list of days, so that the query does not scan the house's whole history.
    days = Day.objects.filter(house=write.house).exclude(closed_at__lt=since).values_list("id", flat=True)
    games = Game.objects.filter(day__in=list(days), table=table, state__in=_PLAYED, ended_at__gt=since)
    return [(start, end) for start, end in games.values_list("started_at", "ended_at") if end]
