"""The forms of a season: its terms, its dates, what its days share, its players and attendance."""

import datetime
import re
import unicodedata
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from parlor.desk.leagues.wording import TIE_BREAKS
from parlor.web.access import StaffRequest
from parlor.web.fields import MoneyField, NumberField, TypedDateField, TypedTimeField, parse_date
from parlor.web.forms import ActionForm, Returned
from rules.errors import excerpt
from tables.core.errors import BadInput
from tables.events.planning import EventDetails
from tables.events.reading import EventView
from tables.houses.profiles import house_rates
from tables.leagues import days, rosters, seasons
from tables.leagues.days import Attendance, DayPlan, SeasonDays
from tables.leagues.schedules import Repeat, Schedule, dates_of
from tables.leagues.seasons import SeasonDetails
from tables.models import Member, Season, SeasonPlayer
from tables.writing.path import Caller
from tables.writing.results import Saved

USUAL_DAYS = 12
_TIES = ("tie_1", "tie_2", "tie_3", "tie_4", "tie_5")


class ListField(forms.CharField):
    """Items on separate lines, or with commas between them."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 2}), max_length=2000, **options)

    def clean(self, value: Any) -> list[Any]:
        return [item.strip() for item in re.split(r"[\n,，、､]", super().clean(value)) if item.strip()]


class DatesField(ListField):
    def clean(self, value: Any) -> list[datetime.date]:
        dates = []
        for item in super().clean(value):
            # Spaces may part the dates, or the parts of one date.
            for text in [item] if parse_date(item) else unicodedata.normalize("NFKC", item).split():
                if (date := parse_date(text)) is None:
                    message = _("“%(text)s” is not a date. Put the year first, as in 2026/4/1.")
                    raise forms.ValidationError(message % {"text": excerpt(text)})
                dates.append(date)
        return dates


class LeagueForm(ActionForm[Returned]):
    """Its subclasses add the parts that they need."""

    def add_name(self) -> None:
        widget = forms.TextInput({"autofocus": True, "placeholder": _("Spring league")})
        self.fields["name"] = forms.CharField(label=pgettext("season", "Name"), widget=widget)

    def add_schedule(self, count: int) -> None:
        self.preview_template = "desk/leagues/dates.html"
        self._add(
            pgettext("season", "Dates"),
            first_date=TypedDateField(label=_("First day"), required=False),
            repeat=forms.ChoiceField(label=pgettext("season", "How often"), choices=Repeat.choices),
            count=NumberField(label=_("Number of days"), required=False, has_steps=True, initial=count),
        )
        hint = _("One to a line, such as 2026/4/1. Leave the first day empty to use only these.")
        self.fields["dates"] = DatesField(label=_("Other dates"), help_text=hint)

    def add_plan(self) -> None:
        profiles = {rate.version_id: rate for rate in reversed(house_rates(self.house).values())}
        choices = [(rate.id, rate.profile.name) for rate in reversed(profiles.values())]
        self._add(
            _("Each day"),
            rate=forms.ChoiceField(
                label=pgettext("season", "Rules"),
                choices=choices,
                initial=choices[0][0],
                widget=forms.Select if len(choices) > 1 else forms.HiddenInput,
            ),
            rounds=NumberField(label=pgettext("season", "Rounds"), has_steps=True, initial=days.USUAL_ROUNDS),
            starts_at=TypedTimeField(label=pgettext("season", "Starts at"), required=False),
            minutes=NumberField(label=_("Minutes a round"), required=False),
            entry_fee=MoneyField(label=_("Entry fee a day"), required=False),
        )
        # An event may name any rate of its profile.
        if (rate := house_rates(self.house).get(self.initial.get("rate", ""))) and rate.id not in dict(
            choices
        ):
            own = profiles[rate.version_id].id
            self.set_choices("rate", [(rate.id if id == own else id, name) for id, name in choices])

    def add_terms(self, tie_breaks: list[str]) -> None:
        self._add(
            _("How the table is made"),
            best_days=NumberField(
                label=_("Best days that count"), required=False, help_text=_("Empty for all")
            ),
            least_days=NumberField(label=_("Days needed for a place"), required=False),
            attendance_points=NumberField(label=_("Points for attending"), required=False),
        )
        self._add(
            pgettext("season", "Divisions"),
            divisions=ListField(label=_("Their names"), help_text=_("One to a line, from the highest.")),
            moves=NumberField(label=_("Players who go up and down"), required=False),
        )
        choices = [("", pgettext("tie-break", "None")), *TIE_BREAKS.items()]
        chosen = dict(zip(_TIES, tie_breaks, strict=False))
        ties = {
            name: forms.ChoiceField(
                label=str(number), choices=choices, required=False, initial=chosen.get(name)
            )
            for number, name in enumerate(_TIES[: max(3, len(chosen))], 1)
        }
        self._add(_("Ties are settled by"), **ties)

    def schedule(self) -> Schedule:
        typed = self.so_far
        return Schedule(typed("first_date"), typed("repeat"), typed("count") or 0, typed("dates") or [])

    def plan(self) -> DayPlan:
        typed = self.cleaned_data
        return DayPlan(
            typed["rate"], typed["rounds"], typed["starts_at"], typed["minutes"], typed["entry_fee"] or 0
        )

    def details(self) -> SeasonDetails:
        typed = self.cleaned_data
        return SeasonDetails(
            name=typed["name"],
            divisions=typed["divisions"],
            best_days=typed["best_days"] or None,
            tie_breaks=[typed[name] for name in _TIES if typed.get(name)],
            **{name: typed[name] or 0 for name in ("least_days", "attendance_points", "moves")},
        )

    def preview(self) -> dict[str, Any]:
        with suppress(BadInput):
            return {"dates": dates_of(self.schedule())}
        return {"dates": []}

    def _add(self, title: str, **fields: forms.Field) -> None:
        self.fields.update(fields)
        self.group_titles |= dict.fromkeys(fields, title)


class NewSeasonForm(LeagueForm[SeasonDays]):
    def __init__(self, request: StaffRequest) -> None:
        super().__init__(request)
        self.add_name()
        self.add_schedule(USUAL_DAYS)
        self.add_plan()
        self.add_terms(list(seasons.USUAL_TIE_BREAKS))

    def act(self, caller: Caller) -> SeasonDays:
        return seasons.add_season(caller, details=self.details(), schedule=self.schedule(), plan=self.plan())


class SeasonForm(LeagueForm[Saved]):
    def __init__(self, request: StaffRequest, season: Season) -> None:
        values = {name: value or None for name, value in asdict(seasons.season_details(season)).items()}
        super().__init__(request, initial={**values, "divisions": "\n".join(season.divisions)})
        self.season = season
        self.add_name()
        self.add_terms(season.tie_breaks)

    def act(self, caller: Caller) -> Saved:
        return seasons.edit_season(caller, season_id=self.season.id, details=self.details())


class NextSeasonForm(LeagueForm[SeasonDays]):
    def __init__(
        self, request: StaffRequest, season: Season, count: int, moves: list[tuple[str, str]]
    ) -> None:
        super().__init__(request)
        self.season, self.movers = season, moves
        self.add_name()
        self.add_schedule(count)

    def basis(self) -> object:
        return self.movers

    def act(self, caller: Caller) -> SeasonDays:
        name = self.cleaned_data["name"]
        return seasons.start_next_season(
            caller, season_id=self.season.id, name=name, schedule=self.schedule()
        )


class MoreDaysForm(LeagueForm[SeasonDays]):
    def __init__(self, request: StaffRequest, season: Season) -> None:
        super().__init__(request)
        self.season = season
        self.add_schedule(1)

    def act(self, caller: Caller) -> SeasonDays:
        return days.add_season_days(caller, season_id=self.season.id, schedule=self.schedule())


class DayPlanForm(LeagueForm[SeasonDays]):
    def __init__(self, request: StaffRequest, season: Season, day: EventDetails) -> None:
        values = {name: getattr(day, name) for name in ("rate", "starts_at", "minutes", "entry_fee")}
        super().__init__(request, initial={**values, "rounds": len(day.rounds)})
        self.season = season
        self.add_plan()

    def act(self, caller: Caller) -> SeasonDays:
        return days.edit_season_days(caller, season_id=self.season.id, plan=self.plan())


class PlayerForm(ActionForm[Saved]):
    division = forms.TypedChoiceField(
        label=pgettext_lazy("season", "Division"), coerce=int, widget=forms.RadioSelect
    )
    has_left = forms.BooleanField(
        label=gettext_lazy("Has left the league"),
        required=False,
        help_text=gettext_lazy("Their results stay, but they have no place and are not in the next season."),
    )

    def __init__(self, request: StaffRequest, player: SeasonPlayer) -> None:
        super().__init__(request, initial={"division": player.division, "has_left": player.has_left})
        self.player = player
        self.set_choices("division", enumerate(player.season.divisions))
        if len(player.season.divisions) < 2:
            del self.fields["division"]

    def act(self, caller: Caller) -> Saved:
        return rosters.edit_season_player(caller, player_id=self.player.id, **self.cleaned_data)


class AttendanceForm(ActionForm[Attendance]):
    """Until someone has been entered, everyone starts ticked, since few are absent."""

    def __init__(self, request: StaffRequest, view: EventView, season: Season) -> None:
        super().__init__(request)
        self.event = view.event
        players = list(season.players.select_related("member").order_by("member__reading", "number"))
        self.coming = {one.member_id for one in view.entrants.values() if one.state in days.COMING}
        is_first = self.coming.isdisjoint(player.member_id for player in players)
        for division, name in enumerate(season.divisions or [_("Roster")]):
            own = [
                player.member
                for player in players
                if player.division == division
                and (player.member_id in self.coming or not (player.has_left or player.member.is_anonymised))
            ]
            if own:
                self.fields[f"division-{division}"] = forms.MultipleChoiceField(
                    label=name,
                    required=False,
                    widget=forms.CheckboxSelectMultiple,
                    choices=[(str(member.id), _name_among(member, players)) for member in own],
                    initial=[
                        str(one.id)
                        for one in own
                        if one.id in self.coming or (is_first and not one.bar_reason)
                    ],
                )

    def basis(self) -> object:
        return sorted(map(str, self.coming))

    def act(self, caller: Caller) -> Attendance:
        ticked = [id for ids in self.cleaned_data.values() for id in ids]
        return days.take_attendance(caller, event_id=self.event.id, member_ids=ticked)


def _name_among(member: Member, players: list[SeasonPlayer]) -> str:
    has_namesake = sum(player.member.name == member.name for player in players) > 1
    return f"{member.name} (No. {member.number})" if has_namesake else member.name
