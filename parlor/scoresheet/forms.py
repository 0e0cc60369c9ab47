"""Forms that write one entry on a score sheet, and show beforehand what it will do."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from parlor.access import StaffRequest
from parlor.fields import NumberField
from parlor.forms import ActionForm
from parlor.scoresheet.labels import PENALTIES, ending_label, hand_name
from parlor.scoresheet.showing import Table, changes
from parlor.templatetags.figures import wind
from parlor.wording import word_error
from rules.course import Hand, may_stop
from rules.errors import RuleError
from rules.sheet import Entry, GameCalled, Penalty, Played, Riichi, enter
from rules.sheet.penalties import OWN_PENALTIES, ruled
from rules.sheet.tally import ends_hand
from tables.errors import BadInput
from tables.scoresheets.keeping import note_on_sheet, require_sheet, seat_sheet, standing_line, undo_on_sheet
from tables.writing.path import Answer, Caller


class SheetForm(ActionForm):
    revision = forms.IntegerField(widget=forms.HiddenInput, min_value=0)

    def __init__(self, request: StaffRequest, table: Table) -> None:
        super().__init__(request, initial={"revision": table.revision})
        self.table, self.profile = table, table.profile
        self.add_fields()

    def add_fields(self) -> None:
        pass

    def word(self, error: RuleError) -> str:
        return word_error(error, self.table.names)

    @property
    def seen(self) -> dict[str, Any]:
        return {"game_id": self.table.game.id, "revision": self.cleaned_data["revision"]}

    def one_seat(self, label: str, **options: Any) -> forms.Field:
        choices = list(enumerate(self.table.names))
        return forms.TypedChoiceField(label=label, choices=choices, coerce=int, **options)

    def some_seats(self, label: str, **options: Any) -> forms.Field:
        options = {"choices": list(enumerate(self.table.names)), "required": False, **options}
        return forms.TypedMultipleChoiceField(
            label=label, coerce=int, widget=forms.CheckboxSelectMultiple, **options
        )


class SeatingForm(SheetForm):
    def add_fields(self) -> None:
        choices = [(seat.slot, seat.player.name) for seat in self.table.seats]
        for position, seat in enumerate(sorted(self.table.seats, key=lambda seat: seat.position)):
            self.fields[f"seat-{position}"] = forms.TypedChoiceField(
                label=wind(position), choices=choices, coerce=int, initial=seat.slot
            )

    def act(self, caller: Caller) -> Answer:
        order = [self.cleaned_data[f"seat-{position}"] for position in range(self.profile.players)]
        return seat_sheet(caller, **self.seen, order=order)


class UndoForm(SheetForm):
    def __init__(self, request: StaffRequest, table: Table, entry_id: object) -> None:
        super().__init__(request, table)
        self.entry_id = str(entry_id)

    def act(self, caller: Caller) -> Answer:
        return undo_on_sheet(caller, **self.seen, entry_id=self.entry_id)


class EntryForm(SheetForm):
    """Subclasses implement `entry`. With `?fix=` and an entry's id, the new entry takes that one's place."""

    preview_template: str | None = "scoresheet/preview.html"

    def __init__(self, request: StaffRequest, table: Table) -> None:
        sheet = require_sheet(table.sheet)
        self.replaces = request.GET.get("fix")
        self.before = standing_line(sheet, self.replaces).before if self.replaces else sheet.tally
        super().__init__(request, table)

    def entry(self) -> Entry | None:
        """None until enough has been chosen."""
        raise NotImplementedError

    def act(self, caller: Caller) -> Answer:
        entry = self.entry()
        assert entry is not None
        if self.cleaned_data["revision"] == self.table.revision and self._dealer_must_choose(entry):
            raise BadInput("stop_or_not", _("Ask the dealer whether to stop or to play on."))
        reason = self.cleaned_data.get("reason", "")
        return note_on_sheet(caller, **self.seen, entry=entry, reason=reason, replaces=self.replaces)

    def preview(self) -> dict[str, Any]:
        try:
            if (entry := self.entry()) is None:
                return {}
            after = enter(self.profile, self.before, entry)
        except RuleError as error:
            return (
                {}
                if self.is_bound and "Preview" not in self.request.headers
                else {"problem": self.word(error)}
            )
        names, state = self.table.names, after.game
        rows = changes(names, self.before, after)
        return {
            "rows": rows,
            "has_chips": any(row["chips"] for row in rows),
            "ending": ending_label(self.profile, state, names) if state.over else "",
            "next": hand_name(state.hand_name, state.honba) if ends_hand(entry) else "",
            "chooser": names[self.before.game.dealer] if self._dealer_may_stop(entry) else "",
        }

    def _dealer_may_stop(self, entry: Entry) -> bool:
        with suppress(RuleError):
            return isinstance(entry, Played) and may_stop(self.profile, self.before.game, entry.hand)
        return False

    def _dealer_must_choose(self, entry: Entry) -> bool:
        return self.data.get("stop") not in ("yes", "no") and self._dealer_may_stop(entry)


class HandForm(EntryForm):
    def add_riichi_field(self) -> None:
        """For a riichi that nobody tapped when it was declared."""
        choices = [each for each in enumerate(self.table.names) if each[0] not in self.before.game.riichi]
        self.fields["riichi"] = self.some_seats(_("Riichi not yet noted"), choices=choices)

    def finished(self, hand: Hand) -> Hand:
        return replace(hand, riichi=self.seats("riichi"), stop=self.data.get("stop") == "yes")

    def seats(self, name: str) -> tuple[int, ...]:
        return tuple(self.so_far(name) or ())


class DrawForm(HandForm):
    def add_fields(self) -> None:
        ready = [seat for seat in self.before.game.riichi if seat not in self.before.never_ready]
        self.fields["tenpai"] = self.some_seats(_("Who is ready?"), initial=ready)
        self.add_riichi_field()

    def entry(self) -> Entry | None:
        return Played(self.finished(Hand("draw", tenpai=self.seats("tenpai"))))


class NagashiForm(HandForm):
    def add_fields(self) -> None:
        self.fields["seats"] = self.some_seats(_("Who made nagashi?"), required=True)
        if self.profile.play.nagashi and not self.profile.play.nagashi.is_win:
            self.fields["tenpai"] = self.some_seats(_("Who is ready?"))
        self.add_riichi_field()

    def entry(self) -> Entry | None:
        hand = Hand("nagashi", seats=self.seats("seats"), tenpai=self.seats("tenpai"))
        return Played(self.finished(hand)) if hand.seats else None


class AbortForm(HandForm):
    def add_fields(self) -> None:
        self.add_riichi_field()

    def entry(self) -> Entry | None:
        return Played(Hand("abort", riichi=self.seats("riichi")))


class EndForm(EntryForm):
    def entry(self) -> Entry | None:
        return GameCalled()


class RiichiForm(EntryForm):
    def add_fields(self) -> None:
        self.fields["seat"] = self.one_seat("")

    def entry(self) -> Entry | None:
        return Riichi(self.cleaned_data["seat"])


class RulingForm(EntryForm):
    def __init__(self, request: StaffRequest, table: Table, ruling: int) -> None:
        self.ruling = ruling
        super().__init__(request, table)

    def add_fields(self) -> None:
        self.fields["seat"] = self.one_seat(_("Whose offence?"), widget=forms.RadioSelect)

    def entry(self) -> Entry | None:
        seat = self.so_far("seat")
        return None if seat is None else ruled(self.profile, self.ruling, seat)


class PenaltyForm(EntryForm):
    def add_fields(self) -> None:
        self.fields["seat"] = self.one_seat(_("Whose offence?"), widget=forms.RadioSelect)
        self.fields["penalty"] = forms.ChoiceField(
            label=pgettext("input", "Penalty"),
            choices=[(penalty, PENALTIES[penalty]) for penalty in OWN_PENALTIES],
            widget=forms.RadioSelect,
        )
        self.fields["points"] = NumberField(label=pgettext("input", "Points"), required=False)
        self.fields["redeal"] = forms.BooleanField(label=_("Deal this hand again"), required=False)
        self.fields["reason"] = forms.CharField(label=pgettext("score sheet", "Reason"))

    def entry(self) -> Entry | None:
        seat, penalty = self.so_far("seat"), self.so_far("penalty")
        if seat is None or penalty is None:
            return None
        if penalty not in ("to_table", "to_each"):
            return Penalty(seat, penalty)
        return Penalty(seat, penalty, points=self.so_far("points") or 0, redeal=self.so_far("redeal"))
