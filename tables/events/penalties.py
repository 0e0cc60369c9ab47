"""Taking points off an entrant."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.errors import Conflict
from tables.core.records import Id, find
from tables.events.entrants import MOST_TENTHS
from tables.events.lookup import find_entrant, open_event, round_of
from tables.models import Penalty
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved


@use_case("give_penalty", pgettext_lazy("audit", "Gave a penalty"), topic=Topic.CORRECTIONS)
def give_penalty(
    write: Write, *, entrant_id: Id, tenths: int, reason: str, round: int | None = None
) -> Saved:
    """It counts in `round`, or else in the last round that started."""
    entrant = find_entrant(write, entrant_id)
    view = open_event(write, entrant.event_id)
    if entrant not in [row.entrant for row in view.rows]:
        raise Conflict("not_ranked", _("%(name)s is not in the standings.") % {"name": entrant.name})
    penalty = Penalty.objects.create(
        house=write.house,
        entrant=entrant,
        round_number=max(1, len(view.started)) if round is None else round_of(view, round).number,
        tenths=limits.checked_number(tenths, "tenths", most=MOST_TENTHS),
        reason=limits.checked_reason(reason),
        given_by=write.staff,
        given_at=write.now,
    )
    return saved(penalty)


@use_case("lift_penalty", pgettext_lazy("audit", "Lifted a penalty"), topic=Topic.CORRECTIONS)
def lift_penalty(write: Write, *, penalty_id: Id) -> Saved:
    penalty = find(Penalty.objects.filter(house=write.house).select_related("entrant"), penalty_id)
    open_event(write, penalty.entrant.event_id)
    if penalty.lifted_at:
        raise Conflict("already_lifted", _("This penalty has already been lifted."))
    penalty.lifted_at = write.now
    penalty.save(update_fields=["lifted_at"])
    return saved(penalty)
