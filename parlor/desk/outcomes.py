"""The part of a form that says how a game ended, at any depth."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from ledger.accounts import Kind, face_values
from ledger.models import Entry
from ledger.posting import Line
from parlor.desk.handovers import HandoverRow, handover_rows
from parlor.web.access import StaffRequest
from parlor.web.fields import NumberField
from parlor.web.forms import ActionForm, Returned
from parlor.wording import describe_error
from rules.errors import RuleError
from rules.handovers import split_into_tokens
from rules.inputs import check_range
from rules.outcome import MAX_CHOMBO, Outcome, Yakuman
from rules.settlement import has_stakes
from tables.core.errors import BadInput, Refusal
from tables.games.game_result import GameResult
from tables.games.no_result import has_bonuses
from tables.games.payouts import everyday_token
from tables.games.postings import ending_lines, with_fee_tokens
from tables.houses.profiles import HouseRate
from tables.models import Visit

# Nobody ends on 200,000 points, so a figure this large was typed in full and not in hundreds.
TYPED_IN_FULL = 2000
SPARE_YAKUMAN = 2
# The depth at which nothing is entered.
NO_RESULT = "none"


@dataclass(frozen=True)
class Row:
    """One player. Fields are named by `key`, so they stay with the player if the deal turns out otherwise."""

    key: int
    name: str


def fees_as(game_result: GameResult) -> str:
    """The choice of "Fees come as" that gives the tokens which this result took."""
    if game_result.fee_tokens == _usual_tokens(game_result):
        return "usual"
    return "counted" if game_result.fee_tokens else "cash"


def _usual_tokens(game_result: GameResult) -> dict[str, int]:
    return split_into_tokens(game_result.fees_due, everyday_token(game_result.house_rate.profile))[0]


class OutcomeForm(ActionForm[Returned]):
    preview_template = "desk/result_preview.html"
    asks_first_dealer = False
    may_have_no_result = False
    # Those paid in mid-game.
    gifts: Sequence[Entry] = ()
    # The players' visits, if the form has read them.
    visits: Sequence[Visit] = ()
    typed_in_full = TYPED_IN_FULL
    depth = forms.ChoiceField(
        label=gettext_lazy("What to enter"),
        widget=forms.RadioSelect,
        choices=[
            ("scores", gettext_lazy("Scores")),
            ("amounts", gettext_lazy("Amounts")),
            ("ranks", gettext_lazy("Places")),
        ],
    )
    top = forms.TypedChoiceField(coerce=int, empty_value=None, required=False, widget=forms.RadioSelect)
    sticks = NumberField(label=gettext_lazy("Leftover sticks"), required=False, has_steps=True)

    def __init__(
        self,
        request: StaffRequest,
        rates: Sequence[HouseRate],
        rows: Sequence[Row],
        outcome: Outcome | None = None,
        **initial: Any,
    ) -> None:
        """`rates` are those the game could be at; the first decides the layout."""
        self.house_rate, self.rows = rates[0], list(rows)
        super().__init__(request, initial={"depth": "scores", **self._as_typed(outcome), **initial})
        self.has_stakes = any(has_stakes(rate.profile, rate.rate) for rate in rates)
        self.moves_money = self.has_stakes or any(has_bonuses(rate.rate) for rate in rates)
        self.set_choices("top", self._seat_choices())
        if not self.has_stakes or self.may_have_no_result:
            amounts = [("amounts", _("Amounts"))] if self.has_stakes else []
            none = [(NO_RESULT, _("No result"))] if self.may_have_no_result else []
            self.set_choices("depth", [("scores", _("Scores")), *amounts, ("ranks", _("Places")), *none])
        for row in self.rows:
            field = self.fields[f"value-{row.key}"] = NumberField(label=row.name, signed=True, required=False)
            field.widget.attrs.update({"inputmode": "none", "data-numpad": True, "aria-label": row.name})
        self._add_extras(rates, len(outcome.yakuman) if outcome else 0)
        self.faces = face_values(self.house.book_id) if self.house_rate.profile.custody == "table" else {}
        if self.faces:
            choices = [("usual", _("Tokens")), ("cash", _("All cash")), ("counted", _("Other counts"))]
            self.fields["fees_as"] = forms.ChoiceField(
                label=_("Fees come as"), choices=choices, widget=forms.RadioSelect
            )
            self.initial.setdefault("fees_as", "usual")
            self.add_token_fields("fee_tokens", self.faces, "", initial.get("fee_tokens"))

    @property
    def has_no_result(self) -> bool:
        return bool(self.so_far("depth") == NO_RESULT)

    def compute_result(self) -> GameResult:
        raise NotImplementedError

    def game_result(self) -> GameResult:
        """The figures as typed. A winner who was tapped must be the one that they give."""
        game_result = self.compute_result()
        seats = zip(self.dealing_order(), game_result.seats, strict=True)
        tops = [row for row, seat in seats if seat.rank == 1]
        tapped = next((row for row in self.rows if row.key == self.so_far("top")), None)
        if tapped and tops and tapped not in tops:
            message = _(
                "%(tapped)s is marked as top, but the figures put %(top)s first. "
                "Mend or erase the figures, or tap %(top)s."
            )
            raise BadInput("two_tops", message % {"tapped": tapped.name, "top": tops[0].name})
        return game_result

    def lines(self, game_result: GameResult) -> list[Line]:
        """What recording it would post."""
        paid = with_fee_tokens(game_result, self.fee_tokens(game_result), self.faces)
        return ending_lines(self.house, paid, self.gifts, self.faces, self.visits)

    def dealing_order(self) -> list[Row]:
        keys, dealer = [row.key for row in self.rows], self.so_far("first_dealer")
        first = keys.index(dealer) if dealer in keys else 0
        return self.rows[first:] + self.rows[:first]

    def outcome(self) -> Outcome:
        if self.has_no_result:
            return Outcome(rate=self.so_far("rate"))
        rows = self.dealing_order()
        seat_of = {row.key: seat for seat, row in enumerate(rows)}
        chips = tuple(self.so_far(f"chips-{row.key}") or 0 for row in rows)
        depth, values = self.so_far("depth") or "scores", self._values(rows)
        top = seat_of.get(self.so_far("top"))
        if values is None and self.house_rate.is_event:
            raise BadInput("no_result", _("This game counts in an event, so its scores must be entered."))
        if values is None and top is None:
            raise BadInput("no_result", _("Tap the winner, or enter a figure for everyone."))
        figures: dict[str, Any] = {depth: values} if values else {}
        return Outcome(
            rate=self.so_far("rate"),
            top=top if values is None or depth == "amounts" else None,
            sticks=(self.so_far("sticks") or 0) if "scores" in figures else 0,
            chips=chips if any(chips) else None,
            yakuman=tuple(self._yakuman(seat_of)),
            busted_by=seat_of.get(self.so_far("busted_by")),
            busted=() if "scores" in figures else tuple(seat_of[key] for key in self.so_far("busted") or ()),
            yakitori=tuple(seat_of[key] for key in self.so_far("yakitori") or ()),
            chombo=self._chombo(rows),
            cold="scores" not in figures and bool(self.so_far("cold")),
            **figures,
        )

    def fee_tokens(self, game_result: GameResult) -> dict[str, int]:
        if self.so_far("fees_as") == "usual":
            return _usual_tokens(game_result)
        return self.tokens("fee_tokens") if self.so_far("fees_as") == "counted" else {}

    def is_tied(self) -> bool:
        """Whether it matters who dealt first."""
        if not self.asks_first_dealer or self.so_far("depth") != "scores":
            return False
        try:
            scores = self._values(self.rows) or ()
        except BadInput:
            return False
        return len(set(scores)) < len(scores)

    def preview(self) -> dict[str, Any]:
        shown: dict[str, Any] = {"is_tied": self.is_tied(), "figures": {}, "offered": self._offered_score()}
        try:
            game_result = self.game_result()
            lines = self.lines(game_result)
        except RuleError as error:
            sticks = error.params.get("sticks") if error.code == "scores_total" else None
            return {**shown, "problem": self.describe(error), "sticks": sticks}
        except Refusal as refusal:
            return {
                **shown,
                "hint" if refusal.code in ("no_result", "incomplete") else "problem": refusal.message,
            }
        return {
            **shown,
            "game_result": game_result,
            "figures": {
                row.key: seat for row, seat in zip(self.dealing_order(), game_result.seats, strict=True)
            },
            "handover": self.handover(lines),
            "warnings": game_result.total_warnings(),
        }

    def handover(self, lines: list[Line]) -> list[HandoverRow]:
        """What crosses the counter. Each player's own figure stands beside their name."""
        return handover_rows(
            self.house, [line for line in lines if line.ref.kind in (Kind.DRAWER, Kind.STOCK)]
        )

    def describe(self, error: RuleError) -> str:
        return describe_error(error, [row.name for row in self.dealing_order()])

    def refuse(self, field: str | None, message: str) -> None:
        if message == self.preview().get("problem"):
            # The preview says so, and stops saying so once the figures are mended.
            return
        super().refuse(field if field in ("reason", "started_at", "ended_at", "moves") else None, message)

    def seat_rows(self) -> list[dict[str, Any]]:
        return [
            {
                "row": row,
                "top": top,
                "value": self[f"value-{row.key}"],
                "player": self._bound(f"player-{row.key}"),
            }
            for row, top in zip(self.rows, self["top"], strict=True)
        ]

    def chip_fields(self) -> list[forms.BoundField]:
        return self.token_fields("chips")

    def chombo_fields(self) -> list[forms.BoundField]:
        return self.token_fields("chombo")

    def yakuman_rows(self) -> list[list[forms.BoundField]]:
        return [self.token_fields(f"yakuman{index}") for index in range(self.yakuman_count)]

    def fee_token_fields(self) -> list[forms.BoundField]:
        return self.token_fields("fee_tokens")

    def has_fee_options(self) -> bool:
        """Whether the fees come in any but the usual way, so that the choice starts unfolded."""
        return bool(self["fees_as"].value() != "usual")

    def extras_label(self) -> str:
        if self.chombo_fields():
            return _("Sticks, chombo and more")
        return _("Sticks, chips, yakuman and more") if self.chip_fields() else _("Sticks, yakuman and more")

    def has_extras(self) -> bool:
        def typed(*prefixes: str) -> list[Any]:
            return [self[name].value() for name in self.fields if name.startswith(prefixes)]

        # Nought is no sticks or chips, but it is also the first seat.
        counts = [count for count in typed("sticks", "chips", "chombo") if count not in (0, "0")]
        others = [value for value in typed("yakuman", "bust", "yakitori", "cold") if value is not False]
        return any(value not in (None, "", []) for value in [*counts, *others])

    def _bound(self, name: str) -> forms.BoundField | None:
        return self[name] if name in self.fields else None

    def _seat_choices(self, blank: str | None = None) -> list[tuple[Any, str]]:
        return [*([("", blank)] if blank else []), *((row.key, row.name) for row in self.rows)]

    def _add_seat_field(self, name: str, label: str, blank: str) -> None:
        choices = self._seat_choices(blank)
        self.fields[name] = forms.TypedChoiceField(
            label=label, choices=choices, coerce=int, empty_value=None, required=False
        )

    def _add_seats_field(self, name: str, label: str) -> None:
        self.fields[name] = forms.TypedMultipleChoiceField(
            label=label,
            choices=self._seat_choices(),
            coerce=int,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )

    def _add_extras(self, rates: Sequence[HouseRate], known_yakuman: int) -> None:
        if any(rate.rate.chip for rate in rates) or any(name.startswith("chips-") for name in self.initial):
            for row in self.rows:
                self.fields[f"chips-{row.key}"] = NumberField(
                    label=row.name, signed=True, has_steps=True, required=False
                )
        self.yakuman_count = known_yakuman + SPARE_YAKUMAN
        for index in range(self.yakuman_count):
            self._add_seat_field(f"yakuman{index}-winner", _("Yakuman by"), _("Nobody"))
            self._add_seat_field(f"yakuman{index}-from", _("Dealt in by"), _("Tsumo"))
            self._add_seat_field(f"yakuman{index}-liable", _("Liable"), _("Nobody"))
            if any(rate.rate.counted_yakuman for rate in rates) or f"yakuman{index}-counted" in self.initial:
                self.fields[f"yakuman{index}-counted"] = forms.BooleanField(
                    label=pgettext("input", "Counted yakuman"), required=False
                )
        if any(rate.rate.bust_bonus for rate in rates):
            self._add_seats_field("busted", _("Went bust (when there are no scores)"))
        if any(rate.rate.bust_bonus or rate.profile.result.bust_penalty for rate in rates):
            self._add_seat_field("busted_by", _("Made them bust"), _("The top"))
        if any(rate.rate.cold_bonus for rate in rates):
            self.fields["cold"] = forms.BooleanField(
                label=_("The top's score ended the game (when there are no scores)"), required=False
            )
        if any(rate.profile.result.chombo_penalty is not None for rate in rates):
            for row in self.rows:
                self.fields[f"chombo-{row.key}"] = NumberField(label=row.name, has_steps=True, required=False)
        if any(rate.rate.yakitori for rate in rates):
            self._add_seats_field("yakitori", _("Yakitori: never won a hand"))

    def _yakuman(self, seat_of: dict[int, int]) -> Iterable[Yakuman]:
        for index in range(self.yakuman_count):
            winner, from_, liable = (
                seat_of.get(self.so_far(f"yakuman{index}-{part}")) for part in ("winner", "from", "liable")
            )
            if winner is not None:
                yield Yakuman(winner, from_, liable, bool(self.so_far(f"yakuman{index}-counted")))

    def _chombo(self, rows: Sequence[Row]) -> tuple[int, ...]:
        counts = [self.so_far(f"chombo-{row.key}") or 0 for row in rows]
        check_range(sum(counts), 0, MAX_CHOMBO, "chombo")
        return tuple(seat for seat, count in enumerate(counts) for _each in range(count))

    def _typed(self, rows: Sequence[Row]) -> list[int | None]:
        typed = []
        for row in rows:
            field = self[f"value-{row.key}"]
            try:
                typed.append(field.field.clean(field.value()))
            except forms.ValidationError as error:
                raise BadInput("incomplete", f"{row.name}: {error.messages[0]}") from None
        if self.so_far("depth") == "scores" and all(abs(value or 0) < TYPED_IN_FULL for value in typed):
            return [None if value is None else value * 100 for value in typed]
        return typed

    def _values(self, rows: Sequence[Row]) -> tuple[int, ...] | None:
        typed = self._typed(rows)
        if all(value is None for value in typed):
            return None
        if (offered := self._offered_score()) is not None:
            return tuple(offered if value is None else value for value in typed)
        if None in typed:
            missing = ", ".join(row.name for row, value in zip(rows, typed, strict=True) if value is None)
            raise BadInput("incomplete", _("Still to enter: %(names)s") % {"names": missing})
        return tuple(value or 0 for value in typed)

    def _offered_score(self) -> int | None:
        """The last score, where no money rides on it. Elsewhere it is typed, since the sum catches typos."""
        if self.has_stakes or self.so_far("depth") != "scores":
            return None
        try:
            typed = self._typed(self.rows)
        except BadInput:
            return None
        known = sum(value or 0 for value in typed) + 1000 * (self.so_far("sticks") or 0)
        return self.house_rate.profile.total_score - known if typed.count(None) == 1 else None

    def _as_typed(self, outcome: Outcome | None) -> dict[str, Any]:
        if outcome is None:
            return {}
        keys = [row.key for row in self.rows]

        def key_of(seat: int | None) -> int | None:
            return None if seat is None else keys[seat]

        typed: dict[str, Any] = {
            "top": key_of(outcome.top),
            "sticks": outcome.sticks or None,
            "busted_by": key_of(outcome.busted_by),
            "busted": [keys[seat] for seat in outcome.busted],
            "yakitori": [keys[seat] for seat in outcome.yakitori],
            "cold": outcome.cold,
            **{f"chombo-{keys[seat]}": outcome.chombo.count(seat) for seat in outcome.chombo},
        }
        for depth in ("ranks", "amounts", "scores"):
            if values := getattr(outcome, depth):
                in_hundreds = depth == "scores" and max(map(abs, values)) < TYPED_IN_FULL * 100
                figures = [value // 100 if in_hundreds else value for value in values]
                typed.update(
                    {f"value-{key}": value for key, value in zip(keys, figures, strict=True)}, depth=depth
                )
        typed.update({f"chips-{key}": count for key, count in zip(keys, outcome.chips or (), strict=False)})
        for index, yakuman in enumerate(outcome.yakuman):
            typed.update({f"yakuman{index}-{part}": keys[seat] for part, seat in yakuman.seats.items()})
            if yakuman.counted:
                typed[f"yakuman{index}-counted"] = True
        return typed
