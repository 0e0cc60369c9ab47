"""From table scores to points. A tenth of a point is 100 on the table."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.inputs import STICK
from rules.profile import Profile
from rules.settlement.lines import Explanation
from rules.settlement.places import share_by_place, uma_row


@dataclass(frozen=True)
class Tally:
    """What the scores come to before uma."""

    scores: Sequence[int]  # with leftover sticks, before the floor and rounding
    tenths: Sequence[int]
    afloat: int


def round_score(profile: Profile, score: int) -> int:
    down, up = score // 1000 * 1000, -(-score // 1000) * 1000
    match profile.result.rounding:
        case "none":
            return score
        case "down":
            return down
        case "up":
            return up
        case "toward_return":
            return down if score >= profile.return_score else up
        case "half_up" | "half_down" as rounding:
            inward, outward = (down, up) if score >= 0 else (up, down)
            return outward if abs(score) % 1000 >= (500 if rounding == "half_up" else 600) else inward


def tally_scores(
    profile: Profile, scores: Sequence[int], sticks: int, ranks: Sequence[int], why: Explanation
) -> Tally:
    lost = sticks * STICK if profile.result.leftover_sticks == "lost" else 0
    if lost:
        why.add(None, "sticks_lost", sticks=sticks)
    else:
        scores = _give_out_sticks(scores, sticks, ranks, why)
    afloat = sum(score >= profile.afloat_at for score in scores)
    if profile.result.rank_only:
        why.add(None, "rank_only")
        return Tally(scores, [0] * profile.players, afloat)

    top = ranks.index(1)
    tenths = [_less_return(profile, seat, score, why) for seat, score in enumerate(scores)]
    if left_over := -(profile.oka + lost) // 100 - sum(tenths):
        tenths[top] += left_over
        why.add(top, "left_over", tenths=left_over)
    for seat, oka in enumerate(share_by_place([profile.oka // 100], ranks)):
        if oka:
            tenths[seat] += oka
            why.add(seat, "oka", tenths=oka)
    if penalty := int(profile.result.sink_penalty * 10):
        for seat, score in enumerate(scores):
            if score < profile.afloat_at and seat != top:
                tenths[seat] -= penalty
                tenths[top] += penalty
                why.add(seat, "sink_paid", tenths=-penalty, line=profile.afloat_at)
                why.add(top, "sink_received", tenths=penalty, other=seat)
    return Tally(scores, tenths, afloat)


def _give_out_sticks(
    scores: Sequence[int], sticks: int, ranks: Sequence[int], why: Explanation
) -> Sequence[int]:
    if not sticks:
        return scores
    shares = share_by_place([sticks * STICK], ranks, step=100)
    for seat, share in enumerate(shares):
        if share:
            why.add(seat, "sticks", share=share, score=scores[seat] + share)
    return [score + share for score, share in zip(scores, shares, strict=True)]


def _less_return(profile: Profile, seat: int, score: int, why: Explanation) -> int:
    if profile.result.floor is not None and score < profile.result.floor:
        score = profile.result.floor
        why.add(seat, "floor", score=score)
    rounded = round_score(profile, score)
    if rounded != score:
        why.add(seat, "rounded", score=score, rounded=rounded, rounding=profile.result.rounding)
    tenths = (rounded - profile.return_score) // 100
    why.add(seat, "less_return", score=rounded, return_score=profile.return_score, tenths=tenths)
    return tenths


def add_uma(
    profile: Profile, ranks: Sequence[int], tally: Tally | None, why: Explanation
) -> tuple[int, ...] | None:
    """Each seat's points in tenths, or None if they depend on scores that were not noted."""
    row = uma_row(profile.result.uma, tally.afloat if tally else None)
    if row is None or not (tally or profile.result.rank_only):
        return None
    points = []
    for seat, uma in enumerate(share_by_place([int(entry * 10) for entry in row], ranks)):
        before = tally.tenths[seat] if tally else 0
        points.append(before + uma)
        if uma:
            why.add(seat, "points_with_uma", before_tenths=before, uma_tenths=uma, tenths=before + uma)
        else:
            why.add(seat, "points", tenths=before)
    return tuple(points)
