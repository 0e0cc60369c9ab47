"""Putting the suspicions in order."""

from collections.abc import Iterable
from dataclasses import replace

from tables.days.diagnosis import entry_slips, figure_slips
from tables.days.diagnosis.evidence import Change, Evidence, Suspicion

SEARCHES = (
    entry_slips.cancelling_out,
    entry_slips.one_fee,
    entry_slips.one_deposit,
    entry_slips.one_gift,
    entry_slips.one_payout,
    entry_slips.entered_twice,
    entry_slips.wrong_direction,
    entry_slips.game_long_gap,
    entry_slips.amended_on_paper_only,
    figure_slips.swapped_digits,
    figure_slips.miscount,
)


def ranked(evidence: Evidence) -> list[Suspicion]:
    """The likeliest first. If no one slip explains it all, cash and each token are tried on their own."""
    found = _search(evidence) if evidence.difference else []
    if not found and len(evidence.difference.amounts) > 1:
        for unit, amount in evidence.difference.amounts.items():
            found += _search(replace(evidence, difference=Change({unit: amount})))
    return likeliest_first(found)


def likeliest_first(suspicions: Iterable[Suspicion]) -> list[Suspicion]:
    return sorted(suspicions, key=lambda suspicion: -suspicion.weight)


def _search(evidence: Evidence) -> list[Suspicion]:
    return [suspicion for search in SEARCHES for suspicion in search(evidence)]
