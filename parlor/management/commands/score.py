from typing import Any

from django.utils.translation import gettext as _

from parlor.management.rules_command import RulesCommand
from rules.inputs import optional_integer, read_integer, read_object, required
from rules.payments import WIN_KEYS, parse_win, pay_win
from rules.profile import Profile


class Command(RulesCommand):
    help = _("Works out what each seat pays or takes for one winning hand.")

    def answer(self, profile: Profile, question: object) -> dict[str, Any]:
        entries = read_object(question, (*WIN_KEYS, "dealer", "honba", "sticks"))
        deltas = pay_win(
            profile,
            parse_win({key: entries.get(key) for key in WIN_KEYS}),
            dealer=read_integer(required(entries, "dealer"), "dealer"),
            honba=optional_integer(entries, "honba") or 0,
            sticks=optional_integer(entries, "sticks") or 0,
        )
        return {"deltas": list(deltas)}
