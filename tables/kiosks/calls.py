"""What guests ask of the desk from a kiosk."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core.errors import Conflict
from tables.core.records import Id, find
from tables.floor.visits import present_guest
from tables.kiosks.devices import acting_kiosk
from tables.models import GuestCall, House, Kiosk, Visit
from tables.seating.moves import set_intent
from tables.writing.path import Write, use_case
from tables.writing.results import Saved, saved

_OPEN = GuestCall.objects.filter(
    Q(kind=GuestCall.Kind.STAFF) | Q(visit__intent=Visit.Intent.LAST, visit__table__isnull=False),
    day__closed_at=None,
    answered_at=None,
    visit__left_at=None,
)
_WITH_NAMES = _OPEN.select_related("kiosk", "visit__member", "visit__table").only(
    "kind", "at", "kiosk__name", "visit__crew", "visit__member__name", "visit__table__name"
)


def open_calls(house: House) -> list[GuestCall]:
    """The unanswered calls, oldest first, in one query.

    A call lapses when its guest leaves or the day closes. A last-game call (ラス半) also lapses when it is
    withdrawn or the guest leaves the table.
    """
    calls = _WITH_NAMES.filter(house=house, day__house=house)
    return sorted(calls, key=lambda call: call.at)


def standing_call(kiosk: Kiosk, kind: GuestCall.Kind, visit: Visit | None) -> GuestCall | None:
    """The same call if it is already open. A staff call is per tablet, a last-game call per guest."""
    calls = _open(kiosk.house).filter(kind=kind, visit=visit).order_by("at")
    return (calls if kind == GuestCall.Kind.LAST_GAME else calls.filter(kiosk=kiosk)).first()


@use_case("call_staff", pgettext_lazy("audit", "A guest called staff"))
def call_staff(write: Write, *, visit_id: Id | None = None) -> Saved:
    return _call(write, GuestCall.Kind.STAFF, present_guest(write, visit_id) if visit_id else None)


@use_case("call_last_game", pgettext_lazy("audit", "A guest called their last game"))
def call_last_game(write: Write, *, visit_id: Id) -> Saved:
    visit = present_guest(write, visit_id)
    if visit.table_id is None:
        raise Conflict("not_seated", _("You are not at a table. To leave, please ask at the desk."))
    set_intent(write, visit_id=visit.id, intent=Visit.Intent.LAST)
    return _call(write, GuestCall.Kind.LAST_GAME, visit)


@use_case("answer_call", pgettext_lazy("audit", "Answered a call"))
def answer_call(write: Write, *, call_id: Id) -> Saved:
    call = find(GuestCall.objects.filter(house=write.house), call_id)
    call.answered_at = call.answered_at or write.now
    call.save(update_fields=["answered_at"])
    return saved(call)


def _call(write: Write, kind: GuestCall.Kind, visit: Visit | None) -> Saved:
    """Create a call, or return the same one if it is still open."""
    kiosk = acting_kiosk(write)
    call = standing_call(kiosk, kind, visit) or GuestCall.objects.create(
        house=write.house, day=write.day, at=write.now, kind=kind, kiosk=kiosk, visit=visit
    )
    return saved(call)


def _open(house: House) -> QuerySet[GuestCall]:
    return _OPEN.filter(house=house, day__house=house)
