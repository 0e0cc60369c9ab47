"""Choosing the period of a what-if comparison, and describing its result."""

import datetime
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from parlor.web.fields import TypedDateField
from rules.profile import Profile
from tables.core.errors import Refusal
from tables.days.dates import today_in
from tables.games.what_if import LeftOut, what_if
from tables.houses.profiles import local_name
from tables.models import RuleSet

USUAL_DAYS = 30
_REASONS = {
    LeftOut.RATE_GONE: _("Their rate is not in the draft"),
    LeftOut.NO_RESULT: _("They ended with no result"),
    LeftOut.OTHER_PLAYERS: _("They had another number of players"),
}


class PeriodForm(forms.Form):
    prefix = "period"
    first = TypedDateField(label=pgettext_lazy("what if", "First day"))
    last = TypedDateField(label=pgettext_lazy("what if", "Last day"))

    def __init__(self, sent: Mapping[str, Any], rule_set: RuleSet) -> None:
        today = today_in(rule_set.house)
        usual = {"period-first": today - datetime.timedelta(USUAL_DAYS - 1), "period-last": today}
        super().__init__({name: sent.get(name, date.isoformat()) for name, date in usual.items()})
        self.rule_set = rule_set

    def compared(self, draft: Profile) -> dict[str, Any] | None:
        if not self.is_valid():
            return None
        try:
            comparison = what_if(self.rule_set, draft, self.cleaned_data["first"], self.cleaned_data["last"])
        except Refusal as refusal:
            self.add_error(refusal.field, refusal.message)
            return None
        return {
            "total": comparison,
            "rates": [
                (local_name(draft.rate(id)), rate, rate.current.typical, rate.drafted.typical)
                for id, rate in comparison.by_rate.items()
            ],
            "left_out": [(_REASONS[reason], count) for reason, count in comparison.left_out.most_common()],
        }
