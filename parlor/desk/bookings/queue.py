"""The dialogs of the queue of walk-in groups."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_POST

from parlor.desk.bookings.fields import name_field, note_field, phone_field, tap
from parlor.desk.dialogs import done, form_dialog, saving_dialog, show_dialog
from parlor.desk.rentals.starting import StartForm, start_dialog
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import NumberField
from parlor.web.forms import ActionForm
from parlor.wording.bookings import group_name
from tables.board.reading import minutes_between
from tables.bookings import queue
from tables.core import clock
from tables.core.records import Id, find
from tables.models import WaitingGroup
from tables.writing.path import Caller, UseCase
from tables.writing.results import Saved


class GroupForm(ActionForm[Saved]):
    people = NumberField(label=pgettext_lazy("rental", "People"), has_steps=True, initial=4)
    name = name_field(required=False)
    phone = phone_field()
    note = note_field()

    def __init__(self, request: StaffRequest, group: WaitingGroup | None = None) -> None:
        super().__init__(
            request, initial={name: getattr(group, name) for name in self.base_fields} if group else {}
        )
        self.group = group
        self.group_titles = dict.fromkeys(("name", "phone"), _("If they will wait outside"))

    def act(self, caller: Caller) -> Saved:
        if self.group:
            return queue.edit_waiting_group(caller, group_id=self.group.id, **self.cleaned_data)
        return queue.join_queue(caller, **self.cleaned_data)


@staff_page()
def add(request: StaffRequest) -> HttpResponse:
    def then(result: Saved) -> HttpResponse:
        return done(request, group_name(_group(request, result["id"])))

    return form_dialog(
        GroupForm(request), then, title=_("A group waits for a table"), submit=_("Add to the queue")
    )


@staff_page()
def edit(request: StaffRequest, group_id: UUID) -> HttpResponse:
    found = _group(request, group_id)
    return saving_dialog(GroupForm(request, found), group_name(found))


@staff_page()
def group(request: StaffRequest, group_id: UUID) -> HttpResponse:
    return _group_dialog(request, group_id)


@staff_page()
def seat(request: StaffRequest, group_id: UUID) -> HttpResponse:
    found = _group(request, group_id)
    return start_dialog(StartForm(request, group=found), group_name(found))


@staff_page()
@require_POST
def change(request: StaffRequest, group_id: UUID, use_case: UseCase[Any, Saved]) -> HttpResponse:
    return tap(
        request, lambda caller: use_case(caller, group_id=group_id), lambda: _group_dialog(request, group_id)
    )


def _group_dialog(request: StaffRequest, group_id: UUID) -> HttpResponse:
    found, now = _group(request, group_id), clock.now()
    context = {
        "group": found,
        "minutes": minutes_between(found.joined_at, now),
        "ahead": queue.queue_of(request.house, now).filter(number__lt=found.number).count(),
    }
    return show_dialog(request, "desk/bookings/group.html", context)


def _group(request: StaffRequest, group_id: Id) -> WaitingGroup:
    return find(queue.groups_of(request.house), group_id)
