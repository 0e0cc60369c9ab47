"""Widgets for the profile keys that need more than the default one."""

from collections.abc import Callable, Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from parlor.office.rules import inputs
from parlor.office.rules.questions import Node, Place, QuestionForm
from parlor.wording import describe_key, describe_token
from parlor.wording.values import (
    CEILINGS,
    CHOICES,
    FLOORS,
    as_stated,
    describe_afloat,
    describe_comparison,
    describe_place,
    yes_or_no,
)
from rules.profile import Text
from rules.profile.editing import free_name

Read = tuple[Node, Any]
_USUAL_KINDS = ("card", "basket", "chip")


def rows(
    form: QuestionForm, place: Place, saved: Sequence[Any], read_row: Callable[[Place, Any], Read]
) -> Read:
    """The widget for a list. A new row with nothing typed in it is left out."""
    node = Node("rows", place, place.label)
    values: list[Any] = []
    for number in form.row_numbers(place, len(saved)):
        row, value = read_row(place.row(len(values), number), saved[number] if number < len(saved) else None)
        row.kind, row.label = "row", ""
        node.children.append(row)
        is_new, is_typed_in = (
            number >= len(saved),
            any(each.name in form.typed for each in row.all_fields()),
        )
        row.is_open = is_new or is_typed_in
        if is_new and not is_typed_in and place.key != "rates":
            for part in row.walk():
                part.is_left_out = True
        else:
            values.append(value)
    return node, values


def _threshold(form: QuestionForm, place: Place, saved: int | None) -> Read:
    """A score with 以上 or 超, 以下 or 未満. The profile always stores the inclusive form."""
    node = Node("line", place, place.label)
    score, is_strict = (None, False) if saved is None else as_stated(place.key, saved)
    question = inputs.number(pgettext("editor", "Score"), signed=True)
    typed = form.ask(node, place.name, question, inputs.as_typed(score))
    options = {"at": describe_comparison(place.key, False), "past": describe_comparison(place.key, True)}
    question = inputs.choice(pgettext("editor", "Counted from"), options, listed=True)
    comparison = form.ask(node, f"{place.name}:line", question, "past" if is_strict else "at")
    if typed is None or comparison == "at":
        return node, typed
    return node, typed + (-100 if place.key in CEILINGS else 100)


def _uma(form: QuestionForm, place: Place, saved: Any) -> Read:
    node, is_money = Node("group", place, place.label), place.key == "rates.uma"
    ways = {"fixed": _("By place"), "floating": _("By players afloat")}
    if is_money:
        ways = {"none": _("Points × rate"), **ways}
    shown = "none" if saved is None else "floating" if isinstance(saved, dict) else "fixed"
    question = inputs.choice(pgettext("editor", "How it is set"), ways, reshapes=True)
    way = form.ask(node, f"{place.name}:way", question, shown)
    if way == "none":
        return node, None
    if way == "fixed":
        return node, _uma_row(form, node, place, "", saved if shown == "fixed" else None)
    saved_rows = saved if shown == "floating" else {}
    return node, {
        str(count): _uma_row(
            form, node, place.child(str(count)), describe_afloat(count), saved_rows.get(str(count))
        )
        for count in range(form.players + 1)
    }


def _uma_row(
    form: QuestionForm, group: Node, place: Place, label: str, saved: Sequence[Any] | None
) -> list[Any]:
    line, players = Node("line", place, label), form.players
    group.children.append(line)
    if not saved or len(saved) != players:
        spread = saved[0] if saved else 0
        saved = [spread, *[0] * (players - 2), -spread]
    has_tenths = group.place.key == "result.uma"
    return [
        form.ask(
            line,
            f"{place.name}:{players}p{rank}",
            inputs.number(describe_place(rank), signed=True, has_tenths=has_tenths),
            inputs.as_typed(entry),
        )
        or 0
        for rank, entry in enumerate(saved, 1)
    ]


def _tokens(form: QuestionForm, place: Place, saved: dict[str, int]) -> Read:
    faces: dict[str, int] = {}
    saved_names, form.token_names = form.token_names, {}

    def read_row(at: Place, kind: str | None) -> Read:
        row, line = Node("row", at), Node("line", at)
        row.children.append(line)
        question = inputs.TextField(label=describe_key("token_names"))
        question.widget.attrs["placeholder"] = describe_token(kind) if kind else ""
        name = form.ask(line, f"{at.name}.name", question, saved_names.get(kind or "", ""))
        question_of_value = inputs.money(pgettext("editor", "Face value"))
        face = form.ask(line, f"{at.name}.face", question_of_value, inputs.as_typed(saved.get(kind or "")))
        question = inputs.TextField(label=_("Id (may be left empty)"), is_id=True)
        typed_kind = form.ask(line, f"{at.name}.kind", question, kind or "")
        if not (name or typed_kind or face is not None):
            return row, None
        typed_kind = typed_kind or kind or _new_kind(name, {*saved, *faces})
        if typed_kind in faces:
            form.unreadable[f"{at.name}.kind"] = _("Another kind of token has this id.")
        line.place = Place(place.key, f"tokens.{typed_kind}", at.name)
        faces[typed_kind] = face or 0
        form.kind_names[typed_kind] = name or describe_token(typed_kind)
        if name:
            form.token_names[typed_kind] = name
        return row, None

    return rows(form, place, list(saved), read_row)[0], faces


def _new_kind(name: str, taken: set[str]) -> str:
    usual = next((kind for kind in _USUAL_KINDS if describe_token(kind) == name), "token" if name else "card")
    return free_name(usual, taken)


def _deposit_tokens(form: QuestionForm, place: Place, saved: dict[str, int] | None) -> Read:
    """A deposit's token counts.

    A removed kind stays while it has a count, so no deposit shrinks unnoticed.
    """
    node, saved = Node("line", place, place.label), saved or {}
    typed = [name.removeprefix(f"{place.name}.") for name in form.typed if name.startswith(f"{place.name}.")]
    counts = {
        kind: form.ask(
            node,
            f"{place.name}.{kind}",
            inputs.number(form.kind_names.get(kind) or describe_token(kind)),
            inputs.as_typed(saved.get(kind)),
        )
        for kind in dict.fromkeys([*form.kind_names, *saved, *typed])
    }
    return node, {kind: count for kind, count in counts.items() if count or saved.get(kind) == count == 0}


def house_words(form: QuestionForm, place: Place, saved: dict[str, str] | None) -> Read:
    """The widget for the house's own sentence or name, in both languages."""
    node = Node("line", place, place.label)
    is_long = not place.key.endswith(".name")
    words = {
        language: form.ask(
            node,
            f"{place.name}.{language}",
            inputs.TextField(label=place.child(language).label, is_long=is_long),
            (saved or {}).get(language, ""),
        )
        for language in Text.model_fields
    }
    return node, words if any(words.values()) else None


def _tsumo(form: QuestionForm, place: Place, saved: Sequence[int] | None) -> Read:
    node = Node("line", place)
    labels = (_("Tsumo, from a non-dealer"), _("Tsumo, from the dealer"))
    shares = [
        form.ask(node, f"{place.name}:{index}", inputs.number(label), inputs.as_typed(share))
        for index, (label, share) in enumerate(zip(labels, saved or (None, None), strict=True))
    ]
    return node, None if None in shares else shares


def _chombo_payment(form: QuestionForm, place: Place, saved: int | str) -> Read:
    node, is_mangan = Node("line", place), saved == "mangan"
    ways = {"mangan": pgettext("editor", "Mangan"), "each": _("A sum to each")}
    question = inputs.choice(place.label, ways, reshapes=True)
    if form.ask(node, f"{place.name}:way", question, "mangan" if is_mangan else "each") == "mangan":
        return node, "mangan"
    each = inputs.number(_("Paid to each player"))
    return node, form.ask(node, place.name, each, "3000" if is_mangan else str(saved)) or 0


def _value_winds(form: QuestionForm, place: Place, saved: Sequence[str] | None) -> Read:
    node = Node("line", place, place.label)
    return node, [
        wind
        for wind, label in CHOICES[place.key].items()
        if form.ask(
            node,
            f"{place.name}:{wind}",
            inputs.choice(label, yes_or_no()),
            inputs.as_typed(wind in (saved or ())),
        )
        == "yes"
    ]


CUSTOM_WIDGETS: dict[str, Callable[[QuestionForm, Place, Any], Read]] = {
    **dict.fromkeys((*FLOORS, *CEILINGS), _threshold),
    "result.uma": _uma,
    "rates.uma": _uma,
    "tokens": _tokens,
    "rates.deposit.tokens": _deposit_tokens,
    "payments.table.tsumo": _tsumo,
    "hands.value_winds": _value_winds,
    "play.chombo.pays": _chombo_payment,
}
