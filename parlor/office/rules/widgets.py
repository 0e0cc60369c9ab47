"""A widget for each profile key, chosen from the schema unless the key has a custom one."""

from functools import cache
from typing import Any

from django.utils.translation import pgettext

from parlor.office.rules import inputs
from parlor.office.rules.custom_widgets import CUSTOM_WIDGETS, Read, house_words, rows
from parlor.office.rules.hints import HINTS
from parlor.office.rules.questions import Node, Place, QuestionForm
from parlor.wording.values import ROW_SUMMARIES, describe_row, options_of, yes_or_no
from rules.inputs import MAX_MONEY
from rules.profile import Profile, Text
from rules.profile.editing import free_name

Schema = dict[str, Any]
# Keys with no widget: `format` is fixed, and the other two are edited beside what they describe.
ELSEWHERE = ("format", "assumed", "token_names")
_STARTERS: dict[str, Any] = {
    "play.extension": {"target": 30000},
    "play.nagashi": {"han": 5},
    "hands.renhou": {"han": 5},
    "hands.set_aside": {"tile": "north"},
    "rates.bust_bonus": {"chips": 1},
    "rates.cold_bonus": {"chips": 1},
}
RESHAPING = ("players",)


@cache
def _schema() -> Schema:
    return Profile.model_json_schema()


def read_profile(form: QuestionForm, saved: dict[str, Any]) -> Read:
    return _group(form, Place(), _schema(), saved)


def _widget(form: QuestionForm, place: Place, schema: Schema, saved: Any) -> Read:
    if place.key in CUSTOM_WIDGETS:
        node, value = CUSTOM_WIDGETS[place.key](form, place, saved)
    else:
        node, value = _by_type(form, place, schema, saved)
    node.help = str(HINTS.get(place.key, ""))
    return node, value


def _by_type(form: QuestionForm, place: Place, schema: Schema, saved: Any) -> Read:
    subschemas = [subschema for subschema in schema.get("anyOf", [schema]) if subschema.get("type") != "null"]
    is_optional = len(subschemas) < len(schema.get("anyOf", ()))
    subschema = _resolved(subschemas[0])
    if subschema.get("title") == Text.__name__ and "properties" in subschema:
        return house_words(form, place, saved)
    if "properties" in subschema:
        return (_optional_group if is_optional else _group)(form, place, subschema, saved)
    if subschema["type"] == "array":
        node, listed = _list(form, place, _resolved(subschema["items"]), saved or ())
        return node, listed or (None if is_optional else [])
    return _single(form, place, subschema, saved, is_optional=is_optional, has_tenths=len(subschemas) > 1)


def _resolved(subschema: Schema) -> Schema:
    return (
        dict(_schema()["$defs"][subschema["$ref"].rpartition("/")[2]]) if "$ref" in subschema else subschema
    )


def _single(
    form: QuestionForm,
    place: Place,
    subschema: Schema,
    saved: Any,
    *,
    is_optional: bool,
    has_tenths: bool = False,
) -> Read:
    node, label = Node("field", place), place.label
    if subschema["type"] == "boolean" or "enum" in subschema or place.key in RESHAPING:
        values = subschema.get("enum") or ([False, True] if subschema["type"] == "boolean" else [4, 3])
        options = options_of(place.key, [None, *values] if is_optional or saved is None else values)
        by_text = {inputs.as_typed(value): value for value in options}
        words = {inputs.as_typed(value): word for value, word in options.items()}
        question = inputs.choice(label, words, reshapes=place.key in RESHAPING)
        shown = inputs.as_typed(saved) if saved in options else next(iter(by_text))
        return node, by_text[form.ask(node, place.name, question, shown)]
    if subschema["type"] == "string":
        question = inputs.TextField(label=label, is_id="pattern" in subschema)
        return node, form.ask(node, place.name, question, inputs.as_typed(saved)) or None
    if subschema.get("maximum") == MAX_MONEY:
        question = inputs.money(label)
    else:
        question = inputs.number(label, signed=subschema.get("minimum", 0) < 0, has_tenths=has_tenths)
    return node, form.ask(node, place.name, question, inputs.as_typed(saved))


def _group(form: QuestionForm, place: Place, subschema: Schema, saved: Any) -> Read:
    node, values = Node("group", place, place.label), {}
    for key, schema in subschema["properties"].items():
        if (at := place.child(key)).key in ELSEWHERE:
            continue
        child, values[key] = _widget(form, at, schema, (saved or {}).get(key, schema.get("default")))
        node.children.append(child)
        if at.key == "players":
            form.players = values[key]
    return node, values


def _optional_group(form: QuestionForm, place: Place, subschema: Schema, saved: Any) -> Read:
    """An optional section, with a switch to turn it on."""
    node = Node("group", place, place.label)
    question = inputs.choice(pgettext("editor", "In use"), yes_or_no(), reshapes=True)
    if form.ask(node, f"{place.name}:on", question, inputs.as_typed(saved is not None)) == "no":
        return node, None
    inner, values = _group(form, place, subschema, saved or _STARTERS.get(place.key))
    node.children = inner.children
    return node, values


def _list(form: QuestionForm, place: Place, subschema: Schema, saved: Any) -> Read:
    def read_row(at: Place, row: Any) -> Read:
        number = int(at.name.rpartition(".")[2]) + 1
        if row is None and place.key == "rates":
            row = {"id": free_name(f"rate{number}", form.taken_rate_ids), "per_1000": 0}
        elif row is None and place.key == "chips.kinds":
            row = {"id": free_name(f"chip{number}", [kind["id"] for kind in saved])}
        node, values = _group(form, at, subschema, row)
        if place.key in ROW_SUMMARIES:
            node.summary = describe_row(place.key, values) or pgettext("editor", "New row")
        return node, values

    return rows(form, place, saved, read_row)
