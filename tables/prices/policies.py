"""The house's policies on crew, credit, fees, free games and dealer rotation."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.tariffs.terms import LATEST_CLOCK, MINUTES_IN_DAY
from tables.core import limits
from tables.core.errors import BadInput
from tables.models import House, Role
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved


@dataclass(frozen=True)
class Policies:
    dealer_rotates: bool = True
    credit_limit: int = 10_000
    crew_pay_fees: bool = True
    crew_get_gifts: bool = True
    crew_rebate: int = 0
    first_game: str = House.FirstGame.PAID
    free_after_games: int | None = None
    free_from: int | None = None
    free_until: int | None = None
    fee_timing: str = House.FeeTiming.AFTER


@use_case(
    "set_policies",
    pgettext_lazy("audit", "Changed the fee policies"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def set_policies(write: Write, *, policies: Policies) -> Saved:
    """Change the policies. Running games keep the terms that they started with."""
    limits.checked_sum(policies.credit_limit, "credit_limit", least=0)
    limits.checked_sum(policies.crew_rebate, "crew_rebate", least=0)
    if policies.free_after_games is not None:
        limits.checked_number(policies.free_after_games, "free_after_games", most=100)
    if policies.first_game not in House.FirstGame.values:
        raise BadInput("unknown_choice", _("Choose one of the options."), "first_game")
    if policies.fee_timing not in House.FeeTiming.values:
        raise BadInput("unknown_choice", _("Choose one of the options."), "fee_timing")
    _check_free_hours(policies)
    before = {name: getattr(write.house, name) for name in vars(policies)}
    write.details = {name: [before[name], new] for name, new in vars(policies).items() if before[name] != new}
    House.objects.filter(pk=write.house.id).update(**vars(policies))
    return saved(write.house)


def _check_free_hours(policies: Policies) -> None:
    start, end = policies.free_from, policies.free_until
    if start is None and end is None:
        return
    if start is None or end is None:
        message = _("Give both the start and the end of the hours, or neither.")
        raise BadInput("half_of_hours", message, "free_from" if start is None else "free_until")
    limits.checked_number(start, "free_from", least=0, most=LATEST_CLOCK)
    limits.checked_number(end, "free_until", least=0, most=LATEST_CLOCK)
    if (end - start) % MINUTES_IN_DAY == 0:
        raise BadInput("no_hours", _("For the whole day, leave both times empty."), "free_until")
