"""What else can go on the bill in the payment dialog: the payer's debt and other tabs, and anyone else's."""

import re
from collections.abc import Sequence
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from parlor.web.forms import ActionForm
from parlor.wording.money import money
from parlor.wording.sales import line_name
from tables.models import House, Member, Tab
from tables.sales.lines import bill_lines
from tables.sales.paying import TabShare
from tables.sales.tabs import OpenTab, items_of, open_tabs

_OWN, _OTHERS, _DEBT = "own", "others", "debt"


class _SumsField(forms.MultipleChoiceField):
    """Each value is a tab's id, or the debt, with the sum that was shown for it.

    One that is no longer offered is passed on, so that the use case can say what became of it.
    """

    widget = forms.CheckboxSelectMultiple

    def __init__(self, label: str, sums: dict[str, str], *, are_ticked: bool = False) -> None:
        super().__init__(label=label, choices=sums, initial=[*sums] if are_ticked else [], required=False)
        self.sums = sums

    def valid_value(self, value: str) -> bool:
        return bool(re.fullmatch(r"[\w-]+:[0-9]{1,9}", value))


def payable_tabs(house: House) -> list[OpenTab]:
    # There are often none, and `exists()` leaves out the joins that reading them needs.
    are_any = Tab.objects.filter(house=house, state=Tab.State.OPEN, is_held=False).exists()
    return open_tabs(house) if are_any else []


def add_other_bills(
    form: ActionForm[Any],
    tabs: Sequence[OpenTab],
    member: Member | None,
    *,
    debt: int = 0,
    ticks_own: bool = False,
) -> None:
    own = {f"{_DEBT}:{debt}": f"{_('Owed from before, or lent')} · {money(debt)}"} if debt else {}
    others = {}
    for one in tabs:
        value, payer = f"{one.tab.id}:{one.total}", one.tab.visit or one.tab
        if one.total and member and payer.member_id == member.id:
            own[value] = f"{_contents(one.tab)} · {money(one.total)}"
        elif one.total:
            is_named = one.tab.title or one.tab.visit_id or one.tab.member_id
            others[value] = f"{one.tab.name if is_named else _contents(one.tab)} · {money(one.total)}"
    if own or _OWN in form.data:
        form.fields[_OWN] = _SumsField(_("Pay with it"), own, are_ticked=ticks_own)
    if others or _OTHERS in form.data:
        form.fields[_OTHERS] = _SumsField(_("Pay another bill too"), others)


def other_tabs_in(form: ActionForm[Any]) -> list[TabShare]:
    return [TabShare(id, due=due) for id, due in _ticked(form).items() if id != _DEBT]


def debt_in(form: ActionForm[Any]) -> int:
    return _ticked(form).get(_DEBT, 0)


def refresh_other_bills(form: ActionForm[Any]) -> None:
    """Before a form is shown again, keep its ticks on what is still owed, at its present sums."""
    ticked, data = _ticked(form), cast(QueryDict, form.data).copy()
    for name, field in form.fields.items():
        if isinstance(field, _SumsField):
            data.setlist(name, [value for value in field.sums if value.partition(":")[0] in ticked])
    form.data = data


def _ticked(form: ActionForm[Any]) -> dict[str, int]:
    values = (value.partition(":") for name in (_OWN, _OTHERS) for value in form.so_far(name) or ())
    return {id: int(due) for id, _colon, due in values}


def _contents(tab: Tab) -> str:
    return " / ".join(line_name(line.last) for line in bill_lines(items_of(tab)))
