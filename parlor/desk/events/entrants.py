"""The dialogs for an event's entrants: entering, fees, withdrawing, penalties and honours."""

from dataclasses import replace
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.http import require_POST

from parlor.desk.dialogs import confirming_dialog, done, form_dialog, saving_dialog, show_dialog
from parlor.desk.events.fields import PointsField
from parlor.desk.events.pages import event_view
from parlor.desk.quick_actions import QuickActionForm, quick_action
from parlor.web.access import StaffRequest, staff_page
from parlor.web.forms import ActionForm
from parlor.wording.events import round_name
from parlor.wording.money import money
from tables.core import limits
from tables.core.records import find
from tables.events import entrants, penalties
from tables.events.entrants import Entered, EntrantDetails, Withdrew
from tables.events.fees import fees_of, take_entry_fee
from tables.events.reading import EventView
from tables.members.search import search_members
from tables.models import Entrant, Staff
from tables.writing.path import Caller
from tables.writing.results import Saved

MOST_MATCHES = 6


class EntrantForm(ActionForm[Saved]):
    team = forms.CharField(label=pgettext_lazy("event", "Team"), required=False)
    carried_tenths = PointsField(label=gettext_lazy("Points brought in"), required=False, signed=True)
    stays_at = forms.TypedChoiceField(
        label=gettext_lazy("Stays at one table"), coerce=int, empty_value=None, required=False
    )
    is_named = forms.BooleanField(
        label=gettext_lazy("Agrees to their name being shown on a screen"), required=False
    )
    is_fee_waived = forms.BooleanField(label=gettext_lazy("Pays no entry fee"), required=False)
    apart_from = forms.TypedMultipleChoiceField(
        label=gettext_lazy("Keep apart from"), coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, request: StaffRequest, view: EventView, entrant: Entrant) -> None:
        super().__init__(request, initial={name: getattr(entrant, name) for name in self.base_fields})
        self.entrant, self.teams = entrant, view.team_names
        self.fields["team"].widget.attrs["list"] = "teams"
        self.set_choices(
            "stays_at", [("", "–"), *((at, table.name) for at, table in enumerate(view.tables, 1))]
        )
        others = [one for one in view.entrants.values() if one.is_entered or one.number in entrant.apart_from]
        self.set_choices("apart_from", [(one.number, one.name) for one in others if one != entrant])
        if not view.event.entry_fee:
            del self.fields["is_fee_waived"]

    def act(self, caller: Caller) -> Saved:
        typed = {**self.cleaned_data, "carried_tenths": self.cleaned_data["carried_tenths"] or 0}
        return entrants.edit_entrant(caller, entrant_id=self.entrant.id, details=EntrantDetails(**typed))


class EnterForm(ActionForm[Entered]):
    """The finder's tap, with the two things that are asked at the door."""

    team = EntrantForm.base_fields["team"]
    is_named = EntrantForm.base_fields["is_named"]

    def __init__(
        self, request: StaffRequest, view: EventView, member_id: UUID | None, staff_id: UUID | None
    ) -> None:
        super().__init__(request)
        self.view, self.member_id, self.staff_id = view, member_id, staff_id

    def act(self, caller: Caller) -> Entered:
        who = (self.member_id, self.staff_id)
        known = [one for one in self.view.entrants.values() if (one.member_id, one.crew_id) == who]
        before = entrants.details_of_entrant(known[0]) if known else EntrantDetails()
        typed = {name: value for name, value in self.cleaned_data.items() if value}
        return entrants.enter_event(
            caller,
            event_id=self.view.event.id,
            member_id=self.member_id,
            staff_id=self.staff_id,
            name=self.request.GET.get("name", ""),
            details=replace(before, **typed) if typed else None,
        )


class PenaltyForm(ActionForm[Saved]):
    tenths = PointsField(label=gettext_lazy("Points to take off"), signed=True, autofocus=True)
    reason = forms.CharField(label=gettext_lazy("Reason"))
    round = forms.TypedChoiceField(label=pgettext_lazy("event", "Round"), coerce=int)

    def __init__(self, request: StaffRequest, view: EventView, entrant: Entrant) -> None:
        super().__init__(request, initial={"round": len(view.started)})
        self.entrant = entrant
        self.set_choices("round", [(one.number, round_name(one.number)) for one in view.started])
        if len(view.started) < 2:
            del self.fields["round"]

    def act(self, caller: Caller) -> Saved:
        # Staff write a penalty both as 20 and as ▲20.
        typed = {**self.cleaned_data, "tenths": abs(self.cleaned_data["tenths"])}
        return penalties.give_penalty(caller, entrant_id=self.entrant.id, **typed)


class HonourForm(ActionForm[Saved]):
    honour = forms.CharField(
        label=pgettext_lazy("event", "Honour"),
        required=False,
        help_text=gettext_lazy("A title, such as best newcomer. The law bars prizes, so none is recorded."),
        widget=forms.TextInput({"autofocus": True}),
    )

    def __init__(self, request: StaffRequest, entrant: Entrant) -> None:
        super().__init__(request, initial={"honour": entrant.honour})
        self.entrant = entrant

    def act(self, caller: Caller) -> Saved:
        return entrants.set_honour(caller, entrant_id=self.entrant.id, **self.cleaned_data)


def _entrant(request: StaffRequest, entrant_id: UUID) -> tuple[EventView, Entrant]:
    found = find(Entrant.objects.filter(house=request.house), entrant_id)
    view = event_view(request, found.event_id)
    return view, view.entrants[found.number]


def _finder(request: StaffRequest, event_id: UUID, typed: str = "") -> dict[str, Any]:
    view = event_view(request, event_id)
    listed = [*view.entered, *view.waiting, *view.fillers]
    members = search_members(request.house, typed).filter(is_anonymised=False)[:MOST_MATCHES] if typed else []
    crew = Staff.employees.filter(house=request.house, is_active=True).order_by("name")
    return {
        "view": view,
        "event": view.event,
        "typed": typed,
        # Team-mates come to the desk together, so the team stays for the next entry.
        "team": request.POST.get("team", ""),
        "teams": view.team_names,
        "members": members,
        "listed": {one.member_id for one in listed},
        "crew": crew.exclude(pk__in=[one.crew_id for one in listed if one.crew_id]),
    }


@staff_page()
def finder(request: StaffRequest, event_id: UUID) -> HttpResponse:
    return _finder_dialog(request, event_id)


def _finder_dialog(request: StaffRequest, event_id: UUID) -> HttpResponse:
    return show_dialog(request, "desk/events/finder.html", _finder(request, event_id))


@staff_page()
def matches(request: StaffRequest, event_id: UUID) -> HttpResponse:
    typed = request.GET.get("q", "").strip()[: limits.NAME_LENGTH]
    return render(request, "desk/events/matches.html", _finder(request, event_id, typed))


@staff_page()
@require_POST
def enter(
    request: StaffRequest, event_id: UUID, member_id: UUID | None = None, staff_id: UUID | None = None
) -> HttpResponse:
    """Enter someone in one tap, and offer to enter the next."""
    form = EnterForm(request, event_view(request, event_id), member_id, staff_id)
    return confirming_dialog(
        form, lambda result: done(request, _entered(result), _finder_dialog(request, event_id))
    )


@staff_page()
@require_POST
def put_back(request: StaffRequest, entrant_id: UUID) -> HttpResponse:
    found = find(Entrant.objects.filter(house=request.house), entrant_id)

    def act(caller: Caller) -> Entered:
        return entrants.enter_event(
            caller,
            event_id=found.event_id,
            member_id=found.member_id,
            staff_id=found.crew_id,
            is_ranked=found.is_ranked,
        )

    return quick_action(request, act, _entered)


def _entered(result: Entered) -> str:
    if result["state"] == Entrant.State.WAITING:
        return _("The event is full, so they are on the waiting list.")
    return _("Entered as No. %(number)s.") % {"number": result["number"]}


@staff_page()
def entrant(request: StaffRequest, entrant_id: UUID) -> HttpResponse:
    return _entrant_dialog(request, entrant_id)


def _entrant_dialog(request: StaffRequest, entrant_id: UUID) -> HttpResponse:
    view, found = _entrant(request, entrant_id)
    context = {
        "view": view,
        "event": view.event,
        "entrant": found,
        "fee": fees_of(view)[found.number],
        "standing": next((row.standing for row in view.rows if row.entrant == found), None),
        "seats": [
            (round, table, table.players.index(found.number))
            for round in view.rounds
            for table in round.tables
            if found.number in table.players
        ],
    }
    return show_dialog(request, "desk/events/entrant.html", context)


@staff_page()
def edit(request: StaffRequest, entrant_id: UUID) -> HttpResponse:
    view, found = _entrant(request, entrant_id)
    return saving_dialog(
        EntrantForm(request, view, found), found.name, template="desk/events/entrant_form.html"
    )


@staff_page()
@require_POST
def take_fee(request: StaffRequest, entrant_id: UUID) -> HttpResponse:
    return confirming_dialog(
        QuickActionForm(request, lambda caller: take_entry_fee(caller, entrant_id=entrant_id)),
        lambda bill: redirect("sales:pay", bill["id"]),
    )


@staff_page()
def withdraw(request: StaffRequest, entrant_id: UUID) -> HttpResponse:
    view, found = _entrant(request, entrant_id)
    intro = [_("Their games so far stand, and the rounds to come are seated again.")] if view.started else []
    if kept := fees_of(view)[found.number].kept:
        intro.append(_("They have paid %(fee)s. You can refund it afterwards.") % {"fee": money(kept)})

    def then(result: Withdrew) -> HttpResponse:
        message = _("%(name)s has withdrawn.") % {"name": found.name}
        if moved := [one.name for one in view.waiting if str(one.id) in result["moved_up"]]:
            told = _("%(names)s moved up from the waiting list. Let them know.")
            message = told % {"names": " / ".join(moved)}
        return done(request, message, _entrant_dialog(request, entrant_id) if kept else None)

    return form_dialog(
        QuickActionForm(request, lambda caller: entrants.withdraw_entrant(caller, entrant_id=entrant_id)),
        then,
        title=found.name,
        intro=" ".join(intro) or _("They are taken off the list. You can enter them again later."),
        submit=_("Withdraw them"),
        is_dangerous=True,
    )


@staff_page()
@require_POST
def admit(request: StaffRequest, entrant_id: UUID) -> HttpResponse:
    return quick_action(
        request, lambda caller: entrants.admit_entrant(caller, entrant_id=entrant_id), _("Saved.")
    )


@staff_page()
def honour(request: StaffRequest, entrant_id: UUID) -> HttpResponse:
    _view, found = _entrant(request, entrant_id)
    form = HonourForm(request, found)
    return saving_dialog(form, found.name)


@staff_page()
def penalise(request: StaffRequest, entrant_id: UUID) -> HttpResponse:
    view, found = _entrant(request, entrant_id)
    return form_dialog(
        PenaltyForm(request, view, found),
        lambda result: done(request, _("Recorded.")),
        title=found.name,
        submit=_("Give the penalty"),
    )


@staff_page()
@require_POST
def lift(request: StaffRequest, penalty_id: UUID) -> HttpResponse:
    return quick_action(
        request, lambda caller: penalties.lift_penalty(caller, penalty_id=penalty_id), _("Saved.")
    )
