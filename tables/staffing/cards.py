"""What the clock and a manager's changes share: finding cards, and keeping one person's from overlapping."""

from datetime import UTC, datetime

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from tables.core.clock import to_minute
from tables.core.errors import Conflict
from tables.models import House, TimeCard
from tables.models.staffing import LONGEST_SHIFT


def utc_minute(moment: datetime) -> datetime:
    return to_minute(moment.astimezone(UTC))


def time_text(house: House, moment: datetime) -> str:
    local = moment.astimezone(house.zone)
    return f"{local.month}/{local.day} {local:%H:%M}"


def open_cards(house: House) -> QuerySet[TimeCard]:
    """The cards that are running, and those that lack a clock-out."""
    return TimeCard.objects.filter(house=house, ended_at=None, is_void=False)


def cards_lacking_clock_out(house: House) -> list[TimeCard]:
    cards = open_cards(house).select_related("staff").order_by("started_at")
    return [card for card in cards if card.lacks_clock_out]


def require_no_overlap(house: House, card: TimeCard, field: str | None = None) -> None:
    """A running card reaches into the future. One that lacks a clock-out takes up only its start."""
    start, end = card.started_at, card.ended_at
    others = TimeCard.objects.filter(staff=card.staff_id, is_void=False).exclude(pk=card.pk)
    near = others.filter(
        Q(ended_at=None) | Q(ended_at__gt=start), started_at__range=(start - LONGEST_SHIFT, end or start)
    )
    for other in near:
        has_ended = other.lacks_clock_out and other.started_at < start
        if not has_ended and (end is None or other.started_at < end):
            message = _("That overlaps the shift from %(start)s.")
            raise Conflict("shifts_overlap", message % {"start": time_text(house, other.started_at)}, field)
