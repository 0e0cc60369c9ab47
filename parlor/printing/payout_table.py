"""The quick payout table of one rate: the context of printing/payout_table.html."""

from functools import lru_cache
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from parlor.printing.marks import Marks
from parlor.printing.payouts import Payouts, Row, payouts
from parlor.printing.rate_table import rate_table
from parlor.printing.rule_sheet import marked_scores
from parlor.wording.numbers import amount, points, signed
from parlor.wording.values import describe_afloat, describe_place
from rules.profile import Rate
from rules.profile.editing import is_assumed
from rules.settlement import has_stakes
from tables.houses.profiles import HouseRate, rate_of

_ROWS_IN_ONE_COLUMN = 20


def payout_table(house_rate: HouseRate) -> dict[str, Any]:
    profile, rate = house_rate.profile, house_rate.rate
    in_money = has_stakes(profile, rate)
    tables = _payouts_of(house_rate.version_id, rate.id)
    marks = Marks(profile)
    [terms] = rate_table(marks, ("per_1000", "uma", "chip", "game_fee", "top_fee"), rate)
    return {
        "name": terms["names"][0],
        "scores": marked_scores(marks),
        "terms": terms["rows"],
        "in_money": in_money,
        "unit": profile.unit,
        "places": [describe_place(rank) for rank in range(2, profile.players + 1)],
        "tables": [
            {
                "heading": "" if table.afloat is None else describe_afloat(table.afloat),
                "columns": _in_columns([_worded(row, in_money) for row in table.rows]),
                "sampled": table.sampled,
            }
            for table in tables
        ],
        "splits_ties": profile.result.ties != "seat",
        "has_bust_penalty": bool(profile.result.bust_penalty),
        "has_marks": marks.is_used,
        "is_provisional": is_assumed(profile, *_keys_behind(rate, in_money)),
    }


def _keys_behind(rate: Rate, in_money: bool) -> list[str]:
    """The settings from which the table's figures follow."""
    keys = ["start_score", "return_score"]
    keys += [f"result.{key}" for key in ("rounding", "floor", "afloat_at", "sink_penalty", "rank_only")]
    keys.append("result.bust_penalty")
    if in_money:
        keys += [f"rates.{rate.id}.{key}" for key in ("per_1000", "uma", "cut_to", "below_zero")]
    return keys if in_money and rate.uma is not None else [*keys, "result.uma"]


@lru_cache(maxsize=64)
def _payouts_of(version_id: UUID, rate_id: str) -> list[Payouts]:
    house_rate = rate_of(version_id, rate_id)
    return payouts(house_rate.profile, house_rate.rate)


def _worded(row: Row, in_money: bool) -> tuple[str, list[str]]:
    scores = amount(row.highest)
    if row.lowest is None:
        scores = _("%(score)s or less") % {"score": scores}
    elif row.lowest != row.highest:
        scores = _("%(lowest)s to %(highest)s") % {"lowest": amount(row.lowest), "highest": scores}
    return scores, [(signed if in_money else points)(cell) for cell in row.cells]


def _in_columns(rows: list[Any]) -> list[list[Any]]:
    half = (len(rows) + 1) // 2
    return [rows] if len(rows) <= _ROWS_IN_ONE_COLUMN else [rows[:half], rows[half:]]
