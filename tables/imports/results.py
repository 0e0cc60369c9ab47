"""A past game's ranks and points, from whichever figures were kept."""

from collections.abc import Sequence
from itertools import permutations

from django.utils.translation import gettext as _

from rules.inputs import MAX_SCORE
from rules.outcome import Outcome
from rules.settlement.checks import check_outcome
from rules.settlement.lines import Explanation
from rules.settlement.places import rank_game, rank_scores
from rules.settlement.points import add_uma, tally_scores
from tables.core import limits
from tables.core.errors import BadInput
from tables.houses.profiles import HouseRate

Figures = tuple[int, ...]


class _Unexplained(Explanation):
    """Discards the steps: nobody reads them for an imported game, and they would double the work."""

    def add(self, seat: int | None, code: str, **params: object) -> None:
        pass


def all_or_none(values: Sequence[int | None], field: str) -> Figures | None:
    given = tuple(value for value in values if value is not None)
    if given and len(given) < len(values):
        raise BadInput("partly_given", _("Give this for every player in the game, or for none."), field)
    return given or None


def work_out(
    rate: HouseRate, ranks: Figures | None, scores: Figures | None, tenths: Figures | None, sticks: int
) -> tuple[Figures, Figures | None]:
    """A game's ranks and points. Points given in the file are kept, since the rules may have changed."""
    profile = rate.profile
    for score in scores or ():
        limits.checked_signed(score, "score", most=MAX_SCORE)
        if score % 100:
            raise BadInput("not_hundreds", _("Write a score in full, such as 25,300."), "score")
    for points in tenths or ():
        if abs(points) > MAX_SCORE // 10:
            raise BadInput("too_large", _("These are too large for points. Are they scores?"), "points")
    if ranks:
        _check_ranks(ranks, scores)
    elif figures := scores or tenths:
        ranks = (
            rank_game(profile, scores, sticks)
            if scores
            else rank_scores(figures, split=profile.result.ties != "seat")
        )
        if scores and tenths and len(set(scores)) < len(scores):
            # The points show how the tie was broken.
            ranks = rank_scores(
                [score * MAX_SCORE + points for score, points in zip(scores, tenths, strict=True)], split=True
            )
    else:
        raise BadInput("result_missing", _("A game needs its ranks, scores or points."))
    if tenths:
        return ranks, tenths
    why, tally = _Unexplained(), None
    if scores:
        check_outcome(profile, rate.rate, Outcome(scores=scores, sticks=sticks))
        tally = tally_scores(profile, scores, sticks, ranks, why)
    return ranks, add_uma(profile, ranks, tally, why)


def _check_ranks(ranks: Figures, scores: Figures | None) -> None:
    if rank_scores([-rank for rank in ranks], split=True) != ranks:
        message = _("The ranks %(ranks)s are not those of one game.")
        raise BadInput("bad_ranks", message % {"ranks": ", ".join(map(str, ranks))}, "rank")
    seats = zip(ranks, scores, strict=True) if scores else ()
    if any(
        score > other and rank >= other_rank for (rank, score), (other_rank, other) in permutations(seats, 2)
    ):
        raise BadInput("ranks_differ", _("The ranks do not follow the scores."), "rank")
