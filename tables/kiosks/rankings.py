"""Which rankings a house shows on its tablets and on the wall."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.rankings.ranking import LONGEST_RUN, Measure, Ranking, Results, rank
from tables.core import limits
from tables.core.errors import BadInput
from tables.kiosks.settings import settings_of
from tables.members.rankings import MOST_GAMES, public_names
from tables.members.record import Period, Rules, rule_sets_of, scored_games
from tables.models import House, KioskSettings, Role
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved


def shown_measures(settings: KioskSettings) -> list[Measure]:
    """Empty if the house leaves it to `Results.usual_measure`."""
    return [measure for measure in Measure if measure in settings.measures]


def public_rankings(house: House, period: Period) -> Iterator[tuple[Rules, Ranking]]:
    """Each ranking that the house shows, for each rule set in use."""
    settings, names = settings_of(house), public_names(house.id)
    measures: list[Measure | None] = [*shown_measures(settings)]
    for rules in rule_sets_of(house).values():
        if names and not rules.rule_set.is_retired:
            results = Results(scored_games(rules.rule_set.id, period), settings.run)
            for measure in measures or [None]:
                yield rules, rank(results, names, measure, usual_least_games(settings, period))


@use_case(
    "set_public_rankings",
    pgettext_lazy("audit", "Chose the rankings that guests see"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def set_public_rankings(
    write: Write, *, measures: Sequence[str], run: int, monthly_games: int, yearly_games: int
) -> Saved:
    if not set(measures) <= set(Measure):
        raise BadInput("unknown_measure", _("Choose among the rankings that are offered."), "measures")
    numbers = {
        "run": limits.checked_number(run, "run", most=LONGEST_RUN),
        "monthly_games": limits.checked_number(monthly_games, "monthly_games", most=MOST_GAMES),
        "yearly_games": limits.checked_number(yearly_games, "yearly_games", most=MOST_GAMES),
    }
    stored = [measure.value for measure in Measure if measure in measures]
    KioskSettings.objects.update_or_create(house=write.house, defaults={**numbers, "measures": stored})
    write.details = {**{f"by_{name}": True for name in stored}, **numbers}
    return saved(write.house)


def usual_least_games(settings: KioskSettings, period: Period) -> int:
    """The house's minimum for a year or for a month, whichever the dates reach, and otherwise one game."""
    days = (period[1] - period[0]).days + 1
    return settings.yearly_games if days >= 365 else settings.monthly_games if days >= 28 else 1
