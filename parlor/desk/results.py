"""Ending a running game, and a yakuman's gift before that."""

from functools import cached_property, partial
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext
from django.views.decorators.http import require_POST

from ledger.accounts import face_values
from parlor.desk.counter import posted_lines
from parlor.desk.dialogs import done, form_dialog
from parlor.desk.fees_ahead import with_fees_to_take
from parlor.desk.games import game_dialog_for
from parlor.desk.handovers import handover_preview, handover_text
from parlor.desk.outcomes import NO_RESULT, OutcomeForm, Row, fees_as
from parlor.desk.phrases import game_title
from parlor.desk.quick_actions import quick_action
from parlor.web.access import StaffRequest, staff_page
from parlor.web.forms import ActionForm, Returned
from parlor.web.marks import Mark
from parlor.wording.money import money
from parlor.wording.people import short_names
from rules.outcome import Outcome, Yakuman, parse_outcome, reseated
from tables.core.errors import Conflict
from tables.games.game_result import EndedGame, GameResult
from tables.games.gifts import gifts_by_slot, gifts_paid, including_paid, pay_gift
from tables.games.lookup import entry_ids_of, find_game, rate_of_game, seats_of, seats_with_players
from tables.games.next_game import Outlook, outlook_of
from tables.games.no_result import can_end_without_result, ends_for_free, without_result
from tables.games.prepayment import with_paid_ahead
from tables.games.reopening import undone_result
from tables.games.results import RecordedGame, abandon_game, end_game, record_result, result_of_running_game
from tables.models import Game, Seat
from tables.scoresheets.reading import hands_in_play, sheet_outcome
from tables.writing.path import Caller, plain
from tables.writing.results import MoneyMoved, UseCaseResult


def seats_and_rows(game: Game) -> tuple[list[Seat], list[Row]]:
    seats = seats_with_players(game)
    names = short_names([seat.player for seat in seats])
    return seats, [Row(seat.slot, names[seat.player_id]) for seat in seats]


def seating_basis(seats: list[Seat]) -> object:
    """Who sits where, who bears each seat, and at what price."""
    return [(seat.slot, seat.player_id, seat.visit_id, seat.payer_id, seat.terms) for seat in seats]


class ResultForm(OutcomeForm[RecordedGame]):
    order = forms.CharField(widget=forms.HiddenInput)
    first_dealer = forms.TypedChoiceField(
        label=gettext_lazy("There is a tie. Who dealt first?"),
        coerce=int,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )

    def __init__(self, request: StaffRequest, game: Game) -> None:
        self.game = game
        self.seats, rows = seats_and_rows(game)
        self.visits, self.entry_ids = [seat.player for seat in self.seats], entry_ids_of(game)
        self.gifts, self.is_too_late = gifts_paid(game) if self.entry_ids else [], not game.is_running
        self.may_have_no_result = can_end_without_result(game, self.seats)
        outcome, initial = self._starting_point(request, rows)
        outcome = including_paid(outcome, self.gifts, self.seats)
        self.seat_order = " ".join(str(row.key) for row in rows)
        rate = rate_of_game(game)
        # In an event, the draw has said who deals first.
        self.asks_first_dealer = not rate.is_event
        super().__init__(request, [rate], rows, outcome, order=self.seat_order, **initial)
        self.fields[f"value-{rows[0].key}"].widget.attrs["autofocus"] = True
        self.set_choices("first_dealer", [(row.key, row.name) for row in rows])
        if not game.is_running and sorted(self.data.get("order", "").split()) == sorted(
            self.seat_order.split()
        ):
            # A resend must make the same request, although the first may have mended the order of the deal.
            self.rows.sort(key=lambda row: self.data["order"].split().index(str(row.key)))

    def _starting_point(self, request: StaffRequest, rows: list[Row]) -> tuple[Outcome, dict[str, Any]]:
        """What the form opens with, and where that comes from."""
        self.source = ""
        if (undone := undone_result(self.game, self.entry_ids)) and undone.outcome:
            self.source, slots = "undone", [row.key for row in rows]
            outcome = reseated(
                parse_outcome(undone.outcome), [slots.index(seat.slot) for seat in undone.seats]
            )
            tokens = {"fee_tokens": undone.fee_tokens, "fees_as": fees_as(undone)}
            dealer = undone.seats[0].slot if outcome.scores else None
            return outcome, {"first_dealer": dealer, **tokens}
        from_sheet = sheet_outcome(self.game)
        if from_sheet is None:
            is_asked_for = self.may_have_no_result and "no-result" in request.GET
            return Outcome(), {"depth": NO_RESULT} if is_asked_for else {}
        if hands_in_play([self.game])[self.game.id].over:
            self.source = "sheet"
        elif "sheet" in request.GET:
            self.source = "unfinished sheet"
        else:
            # The table may have stopped keeping it, so its scores are used only when asked for.
            self.source = "unused sheet"
            return Outcome(yakuman=from_sheet.yakuman, chombo=from_sheet.chombo), {}
        return from_sheet, {"first_dealer": rows[0].key}

    @cached_property
    def outlook(self) -> Outlook:
        return outlook_of(self.house, self.game, self.seats)

    def basis(self) -> object:
        next_game = self.outlook.notes, [visit.id for visit in self.outlook.newcomers]
        return *self._figures_basis(), next_game

    def preview_mark(self) -> Mark:
        # The preview says nothing of the next game.
        return Mark.of(self, plain(self._figures_basis()))

    def _figures_basis(self) -> list[object]:
        return [seating_basis(self.seats), [gift.id for gift in self.gifts]]

    def compute_result(self) -> GameResult:
        return with_paid_ahead(self.game, self._figures())

    def _figures(self) -> GameResult:
        if self.has_no_result:
            return without_result(self.house_rate, self.game.tax_rate, self.seats, gifts_by_slot(self.gifts))
        dealer = [seat.slot for seat in self.seats].index(self.dealing_order()[0].key)
        return result_of_running_game(self.game, self.seats, self.gifts, self.outcome(), dealer)

    def preview(self) -> dict[str, Any]:
        # Whoever ended the game has collected its fees, so they must not be asked for again.
        return {"figures": {}} if self.is_too_late else super().preview()

    def act(self, caller: Caller) -> RecordedGame:
        game_result = self.game_result()
        if self.has_no_result:
            tokens = self.fee_tokens(game_result)
            return end_game(caller, game_id=self.game.id, fee_tokens=tokens, start_next="next" in self.data)
        if self.is_tied() and self.cleaned_data["first_dealer"] is None and not self.is_too_late:
            raise Conflict("tie", _("There is a tie. Choose who dealt first."))
        return record_result(
            caller,
            game_id=self.game.id,
            outcome=self.outcome(),
            fee_tokens=self.fee_tokens(game_result),
            first_dealer=self.rows.index(self.dealing_order()[0]),
            start_next="next" in self.data,
        )


class RunningGameForm(ActionForm[Returned]):
    preview_template = "desk/handover_preview.html"

    def __init__(self, request: StaffRequest, game: Game, initial: dict[str, Any] | None = None) -> None:
        super().__init__(request, initial=initial)
        self.game, self.is_too_late = game, not game.is_running
        self.seats, self.rows = seats_and_rows(game)

    def basis(self) -> object:
        return seating_basis(self.seats), [gift.id for gift in gifts_paid(self.game)]


class AbandonForm(RunningGameForm[EndedGame]):
    fees = forms.ChoiceField(
        label=gettext_lazy("Game fees"),
        widget=forms.RadioSelect,
        choices=[("waive", gettext_lazy("Charge no fees")), ("charge", gettext_lazy("Charge the game fee"))],
    )
    reason = forms.CharField(label=gettext_lazy("Reason"), required=False)

    def __init__(self, request: StaffRequest, game: Game) -> None:
        super().__init__(request, game)
        if not rate_of_game(game).rate.game_fee:
            del self.fields["fees"]
        elif rate_of_game(game).profile.custody == "table":
            title = _("If charged: tokens taken, the rest being cash")
            self.add_token_fields("fee_tokens", face_values(self.house.book_id), title)

    def preview(self) -> dict[str, Any]:
        return handover_preview(self) if self.so_far("fees") else {}

    def act(self, caller: Caller) -> EndedGame:
        return abandon_game(
            caller,
            game_id=self.game.id,
            charge_fees=self.so_far("fees") == "charge",
            fee_tokens=self.tokens("fee_tokens"),
            reason=self.so_far("reason") or "",
        )


class GiftForm(RunningGameForm[MoneyMoved]):
    def __init__(self, request: StaffRequest, game: Game) -> None:
        super().__init__(request, game, {"from": "", "liable": ""})
        players: list[tuple[Any, str]] = [(seat, row.name) for seat, row in enumerate(self.rows)]
        for name, label, blank in (
            ("winner", _("Yakuman by"), []),
            ("from", _("Dealt in by"), [("", _("Tsumo"))]),
            ("liable", _("Liable"), [("", _("Nobody"))]),
        ):
            self.fields[name] = forms.TypedChoiceField(
                label=label,
                choices=[*blank, *players],
                coerce=int,
                empty_value=None,
                required=not blank,
                widget=forms.RadioSelect,
            )
        if rate_of_game(game).rate.counted_yakuman:
            self.fields["counted"] = forms.BooleanField(
                label=pgettext("input", "Counted yakuman"), required=False
            )

    def preview(self) -> dict[str, Any]:
        return {} if self.so_far("winner") is None else handover_preview(self)

    def act(self, caller: Caller) -> MoneyMoved:
        winner, from_, liable = (self.so_far(part) for part in ("winner", "from", "liable"))
        yakuman = Yakuman(winner, from_, liable, bool(self.so_far("counted")))
        return pay_gift(caller, game_id=self.game.id, yakuman=yakuman)


@staff_page()
def result(request: StaffRequest, game: str) -> HttpResponse:
    played = find_game(request.house, game)
    if request.method == "GET" and not played.is_running:
        return redirect("desk:game", played.id)

    def told(answer: RecordedGame) -> HttpResponse:
        message = _recorded(request, answer)
        has_figures = "points" in answer or any([*answer.get("result", ()), *answer["bonuses"]])
        return done(
            request, message, game_dialog_for(request, played.id, is_fresh=True) if has_figures else None
        )

    form = ResultForm(request, played)
    return form_dialog(
        form,
        told,
        "desk/result.html",
        title=" · ".join(
            [game_title(played), *([form.house_rate.name] if request.house.features.stakes else [])]
        ),
        draft=f"result-{played.id}-{len(form.gifts)}" if form.source in ("", "unused sheet") else None,
    )


@staff_page()
@require_POST
def end(request: StaffRequest, game: str) -> HttpResponse:
    """End a game with no result in one tap. If a fee is due, the result dialog shows it first."""
    played = find_game(request.house, game)
    if played.is_running and not ends_for_free(played, seats_of(played)):
        return redirect(reverse("desk:result", args=[played.id], query={"no-result": 1}))
    start_next = "next" in request.GET
    return quick_action(
        request,
        lambda caller: end_game(caller, game_id=played.id, start_next=start_next),
        partial(_recorded, request),
    )


def _recorded(request: StaffRequest, answer: RecordedGame) -> str:
    if "next_game_refused" in answer:
        return _("Recorded. The next game could not start: look at the table.")
    if "next_game" not in answer:
        return _("Recorded.")
    return with_fees_to_take(
        request.house, _("Recorded, and the next game has started."), [answer["next_game"]]
    )


@staff_page()
def abandon(request: StaffRequest, game: str) -> HttpResponse:
    played = find_game(request.house, game)
    intro = _("The game is broken off, and is not counted.")
    if fee := rate_of_game(played).rate.game_fee:
        intro += " " + _("The game fee is %(fee)s each, before discounts.") % {"fee": money(fee)}
    if played.fees_ahead:
        paid = money(played.fees_ahead.facts["amount"])
        intro += " " + _("%(sum)s was paid in advance, and goes back unless it is charged.") % {"sum": paid}
    return form_dialog(
        AbandonForm(request, played),
        lambda answer: _told(request, answer, _("The game is abandoned.")),
        title=f"{game_title(played)} · {_('Abandon the game')}",
        intro=intro,
        submit=_("Abandon the game"),
        is_dangerous=True,
    )


@staff_page()
def gift(request: StaffRequest, game: str) -> HttpResponse:
    played = find_game(request.house, game)
    amount = money(rate_of_game(played).rate.yakuman.house)
    intro = _("The house's gift is %(gift)s. It is paid now, and the result will count it once.")
    return form_dialog(
        GiftForm(request, played),
        lambda answer: _told(request, answer, _("The gift is recorded.")),
        title=f"{game_title(played)} · {_('Yakuman gift')}",
        intro=intro % {"gift": amount},
        submit=_("Pay the gift of %(gift)s") % {"gift": amount},
    )


def _told(request: StaffRequest, answer: UseCaseResult, message: str) -> HttpResponse:
    moved = handover_text(request.house, posted_lines(answer))
    return done(request, f"{message} {moved}".strip())
