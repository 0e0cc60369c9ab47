"""The dialogs that create an event, change it and end it."""

from dataclasses import replace
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.http import require_POST

from parlor.desk.dialogs import done, form_dialog, go_to, saving_dialog, show_dialog
from parlor.desk.events.fields import PointsField
from parlor.desk.events.pages import event_view
from parlor.desk.quick_actions import QuickActionForm, quick_action
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import MoneyField, NumberField, TypedDateField, TypedTimeField
from parlor.web.forms import ActionForm
from parlor.wording.events import TIE_BREAKS, round_name
from rules.draws.drawing import MAX_ROUNDS
from tables.core import clock, limits
from tables.events import planning
from tables.events.lookup import round_of
from tables.events.planning import USUAL_TIE_BREAKS, EventDetails, RoundPlan, details_of
from tables.events.reading import EventView, RoundView
from tables.floor.tables import tables_of
from tables.houses.profiles import house_rates
from tables.models import House, Round
from tables.writing.path import Caller
from tables.writing.results import Saved

_TIE_FIELDS = ("tie_1", "tie_2", "tie_3")
_SAME_NAMES = ("name", "date", "starts_at", "minutes", "capacity", "keeps_teams_apart", "table_ids")
_AMOUNTS = ("entry_fee", "game_fee", "bye_tenths")


class EventForm(ActionForm[Saved]):
    name = forms.CharField(label=pgettext_lazy("event", "Name"), widget=forms.TextInput({"autofocus": True}))
    date = TypedDateField(label=pgettext_lazy("event", "Date"))
    starts_at = TypedTimeField(label=pgettext_lazy("event", "Starts at"), required=False)
    rate = forms.ChoiceField(
        label=pgettext_lazy("event", "Rules"),
        help_text=gettext_lazy("Only points count. No money is staked."),
    )
    rounds = NumberField(label=pgettext_lazy("event", "Rounds"), has_steps=True, initial=4)
    minutes = NumberField(label=gettext_lazy("Time limit, in minutes"), required=False, initial=50)
    method = forms.ChoiceField(
        label=pgettext_lazy("event", "Seating"),
        choices=[choice for choice in Round.Method.choices if choice[0] != Round.Method.RANKED],
        initial=Round.Method.DRAWN,
        widget=forms.RadioSelect,
    )
    has_final = forms.BooleanField(label=gettext_lazy("Seat the last round by rank"), required=False)
    capacity = NumberField(label=pgettext_lazy("event", "Capacity"), required=False)
    entry_fee = MoneyField(label=pgettext_lazy("event", "Entry fee"), required=False)
    game_fee = MoneyField(label=gettext_lazy("Fee for each game, if any"), required=False)
    bye_tenths = PointsField(label=gettext_lazy("Points for sitting out"), required=False, signed=True)
    keeps_teams_apart = forms.BooleanField(
        label=gettext_lazy("Keep team-mates apart"), required=False, initial=True
    )
    table_ids = forms.MultipleChoiceField(
        label=gettext_lazy("Tables to use first"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, request: StaffRequest, view: EventView | None = None) -> None:
        self.view, self.before = view, details_of(view) if view else None
        initial: dict[str, Any] = {"date": lambda: timezone.localdate(clock.now())}
        if self.before:
            initial = {**vars(self.before), "rounds": len(self.before.rounds)}
            initial |= {name: initial[name] or None for name in _AMOUNTS}
        super().__init__(request, initial=initial)
        self.set_choices("table_ids", [(table.id, table.name) for table in tables_of(self.house)])
        ties = self.before.tie_breaks if self.before else USUAL_TIE_BREAKS
        for index, name in enumerate(_TIE_FIELDS):
            self.fields[name] = forms.ChoiceField(
                label=_("Tie-break %(number)s") % {"number": index + 1},
                choices=[*((one.value, label) for one, label in TIE_BREAKS.items()), ("", "–")],
                required=False,
                initial=ties[index] if index < len(ties) else "",
            )
        self.profiles = _profiles(self.house, view.event.rate if view else "")
        self.set_choices("rate", self.profiles.items())
        unasked = ["method", "has_final"] if view else []
        unasked += ["rate", "game_fee"] if view and view.started else ["rate"] * (len(self.profiles) == 1)
        for name in unasked:
            del self.fields[name]

    def basis(self) -> object:
        return self.before.rounds if self.before else None

    def act(self, caller: Caller) -> Saved:
        typed = self.cleaned_data
        values = {name: typed[name] for name in _SAME_NAMES}
        values |= {name: typed[name] or 0 for name in _AMOUNTS if name in typed}
        values |= {
            "tie_breaks": [typed[name] for name in _TIE_FIELDS if typed[name]],
            "rounds": self._plans(),
        }
        if not (self.view and self.view.started):
            values["rate"] = typed.get("rate") or next(iter(self.profiles))
        if self.view and self.before:
            values["tie_breaks"] += self.before.tie_breaks[len(_TIE_FIELDS) :]
            return planning.edit_event(
                caller, event_id=self.view.event.id, details=replace(self.before, **values)
            )
        return planning.add_event(caller, details=EventDetails(**values))

    def _plans(self) -> list[RoundPlan]:
        typed = self.cleaned_data
        count = limits.checked_number(typed["rounds"], "rounds", most=MAX_ROUNDS)
        if self.before is None:
            plans = [RoundPlan(typed["method"])] * count
            return [*plans[:-1], RoundPlan(Round.Method.RANKED)] if typed["has_final"] else plans
        plans = list(self.before.rounds)
        # A final that is still to come stays the last round.
        is_final = self.view and self.view.to_come and plans[-1].method == Round.Method.RANKED
        final = [plans.pop()] if is_final and len(plans) > 1 and count > 1 else []
        return (plans + [RoundPlan(plans[-1].method)] * count)[: count - len(final)] + final


class RoundForm(ActionForm[Saved]):
    method = forms.ChoiceField(
        label=pgettext_lazy("event", "Seating"), choices=Round.Method.choices, widget=forms.RadioSelect
    )
    cut_to = NumberField(
        label=gettext_lazy("Cut to this many players"),
        required=False,
        help_text=gettext_lazy("Only the best play from this round on. Leave it empty if everyone plays."),
    )
    carry_percent = NumberField(
        label=gettext_lazy("Points carried into this round, in percent"),
        help_text=gettext_lazy("100 keeps them all, 50 halves them, and 0 starts afresh."),
    )

    def __init__(self, request: StaffRequest, view: EventView, round: RoundView) -> None:
        self.view, self.round, self.before = view, round, details_of(view)
        super().__init__(request, initial=vars(self.before.rounds[round.number - 1]))
        if round.number == 1:
            del self.fields["cut_to"], self.fields["carry_percent"]

    def act(self, caller: Caller) -> Saved:
        plans = list(self.before.rounds)
        plans[self.round.number - 1] = replace(plans[self.round.number - 1], **self.cleaned_data)
        return planning.edit_event(
            caller, event_id=self.view.event.id, details=replace(self.before, rounds=plans)
        )


def _profiles(house: House, own: str) -> dict[str, str]:
    """Each profile's name, by one of its rates. An event follows only the profile, so any rate will do."""
    by_version: dict[UUID, tuple[str, str]] = {}
    for rate in house_rates(house).values():
        if rate.version_id not in by_version or rate.id == own:
            by_version[rate.version_id] = (rate.id, rate.profile.name)
    return dict(by_version.values())


@staff_page()
def new(request: StaffRequest) -> HttpResponse:
    return form_dialog(
        EventForm(request),
        lambda result: go_to(request, reverse("events:entrants", args=[result["id"]])),
        "desk/events/form.html",
        title=_("New tournament"),
        submit=_("Create the tournament"),
    )


@staff_page()
def edit(request: StaffRequest, event_id: UUID) -> HttpResponse:
    view = event_view(request, event_id)
    return form_dialog(
        EventForm(request, view),
        lambda result: go_to(request, reverse("events:event", args=[event_id])),
        "desk/events/form.html",
        title=view.event.name,
        submit=_("Save"),
    )


@staff_page()
def edit_round(request: StaffRequest, event_id: UUID, round: int) -> HttpResponse:
    view = event_view(request, event_id)
    form = RoundForm(request, view, round_of(view, round))
    return saving_dialog(form, round_name(round))


@staff_page()
def menu(request: StaffRequest, event_id: UUID) -> HttpResponse:
    view = event_view(request, event_id)
    return show_dialog(
        request, "desk/events/menu.html", {"view": view, "event": view.event, "title": view.event.name}
    )


@staff_page()
@require_POST
def finish(request: StaffRequest, event_id: UUID) -> HttpResponse:
    return form_dialog(
        QuickActionForm(request, lambda caller: planning.finish_event(caller, event_id=event_id)),
        lambda result: go_to(request, reverse("events:standings", args=[event_id])),
        title=_("Finish the tournament"),
        submit=_("Finish the tournament"),
    )


@staff_page()
def cancel(request: StaffRequest, event_id: UUID) -> HttpResponse:
    return form_dialog(
        QuickActionForm(request, lambda caller: planning.cancel_event(caller, event_id=event_id)),
        lambda result: done(request, _("This event has been cancelled.")),
        title=event_view(request, event_id).event.name,
        intro=_("The list of entrants stays, so that their fees can be refunded."),
        submit=_("Cancel the tournament"),
        is_dangerous=True,
    )


@staff_page()
@require_POST
def reopen(request: StaffRequest, event_id: UUID) -> HttpResponse:
    return quick_action(request, lambda caller: planning.reopen_event(caller, event_id=event_id), _("Saved."))
