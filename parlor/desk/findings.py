"""What the pages show of a count beyond its figures: its period, and the likely causes of a difference."""

from typing import Any

from ledger.accounts import face_values
from ledger.models import Entry
from tables.books.journal import journal_rows
from tables.books.kinds import CashFlow
from tables.days.counts import Count, counts_seen_by, entries_in_period, flows_in_period
from tables.days.diagnosis.causes import likely_causes
from tables.days.diagnosis.wording import word_cause, word_change
from tables.houses.profiles import token_names
from tables.models import Day, Staff

SUSPECTS_UNFOLDED = 3
PERIOD_ENTRIES = 100


def findings(day: Day, count: Count) -> dict[str, Any]:
    house = day.house
    faces, names = face_values(house.book_id), token_names(house)
    suspicions = likely_causes(day, count)
    suspects = Entry.objects.filter(pk__in={entry for one in suspicions for entry in one.entries})
    rows = {row.entry.id: row for row in journal_rows(house, suspects)}
    causes = []
    for one in suspicions:
        title, text = word_cause(one, faces, names)
        linked = [rows[entry] for entry in one.entries]
        causes.append(
            {
                "title": title,
                "text": text,
                "explains": "" if one.difference == count.difference else word_change(one.difference, names),
                "rows": linked[:SUSPECTS_UNFOLDED],
                "more": linked[SUSPECTS_UNFOLDED:],
            }
        )
    cash, tokens = flows_in_period(day, count)
    entries = entries_in_period(day, count)
    period = {
        "since": count.previous.entry.recorded_at if count.previous else day.opened_at,
        "has_previous": count.previous is not None,
        "arisen": word_change(count.arisen, names),
        "flows": [(label, cash[flow]) for flow, label in CashFlow.choices if cash.get(flow)],
        "cash": sum(cash.values()),
        "tokens": tokens,
        "rows": journal_rows(house, entries[:PERIOD_ENTRIES]),
        "size": entries.count(),
    }
    return {"is_off": bool(count.difference), "causes": causes, "period": period}


def count_lines(staff: Staff, day: Day, *, is_blind: bool) -> list[dict[str, Any]]:
    counts, names = counts_seen_by(staff, day), token_names(day.house)
    return [
        {
            "row": row,
            "purpose": count.purpose.label,
            "is_recount": count.is_recount,
            "net_variance": None if is_blind else count.figures["net_variance"],
            "arisen": "" if is_blind else word_change(count.arisen, names),
        }
        for count, row in zip(counts, journal_rows(day.house, [one.entry for one in counts]), strict=True)
    ]
