"""The name of a hand, as it is called at the table."""

from django.utils.translation import pgettext, pgettext_lazy

from tables.scoresheets.reading import HandInPlay

_ROUNDS = {
    "E": pgettext_lazy("hand", "East {number}"),
    "S": pgettext_lazy("hand", "South {number}"),
    "W": pgettext_lazy("hand", "West {number}"),
}


def hand_label(state: HandInPlay) -> str:
    return pgettext("hand", "Game over") if state.over else hand_name(state.hand, state.honba)


def hand_name(hand: str, honba: int) -> str:
    name = _ROUNDS[hand[0]].format(number=hand[1:])
    return pgettext("hand", "{hand}, honba {honba}").format(hand=name, honba=honba) if honba else name
