"""Certificates for a tournament or a season. They record honours, and never name a prize."""

import datetime
from dataclasses import dataclass
from typing import Any

import jaconv
from django.utils import formats, translation
from django.utils.translation import pgettext

from tables.events.reading import EventView
from tables.leagues.reading import SeasonView

_NUMERALS = "〇一二三四五六七八九"
_REIWA = datetime.date(2019, 5, 1)


@dataclass(frozen=True)
class Certificate:
    honour: str
    recipient: str
    # The tournament, or the season and its division.
    occasion: str
    is_for_attendance: bool = False


def event_certificates(view: EventView, places: int) -> list[Certificate]:
    """For the first `places` players and teams, and for everyone who was given an honour."""
    occasion, rows = view.event.name, [row for row in view.rows if row.standing.played]
    placed = [
        Certificate(describe_place(place), row.entrant.name, occasion)
        for row in rows
        if (place := row.standing.place) and place <= places
    ]
    team_honour = pgettext("certificate", "Teams: %(place)s")
    teams = [
        Certificate(team_honour % {"place": describe_place(team.place)}, team.team, occasion)
        for team in view.teams
        if rows and team.place <= places
    ]
    named = [Certificate(one.honour, one.name, occasion) for one in view.entrants.values() if one.honour]
    return [*placed, *teams, *named]


def season_certificates(view: SeasonView, places: int) -> list[Certificate]:
    """For the first `places` of each division."""
    return [
        Certificate(describe_place(place), row.member.name, f"{view.season.name} {division.name}".strip())
        for division in view.divisions
        for row in division.rows
        if (place := row.standing.place) and place <= places
    ]


def attendance_certificates(view: SeasonView) -> list[Certificate]:
    honour = pgettext("certificate", "Perfect attendance")
    return [
        Certificate(honour, row.member.name, view.season.name, is_for_attendance=True)
        for row in view.rows
        if 0 < row.standing.attended == len(view.days)
    ]


def describe_place(place: int) -> str:
    if place == 1:
        return pgettext("certificate", "Champion")
    if place == 2:
        return pgettext("certificate", "Runner-up")
    if place == 3:
        return pgettext("certificate", "Third place")
    return pgettext("certificate", "Place %(number)s") % {"number": kanji(place) if _is_japanese() else place}


def lettered(certificate: Certificate, date: datetime.date, house: str, signer: str) -> dict[str, Any]:
    """The lines of one certificate. In Japanese they run down the page, with no punctuation."""
    if certificate.is_for_attendance:
        praise = pgettext("certificate", "for attending every day of\n%(occasion)s")
    else:
        praise = pgettext("certificate", "in recognition of an outstanding result in\n%(occasion)s")
    lines = {
        "honour": certificate.honour,
        "recipient": certificate.recipient,
        "praise": praise % {"occasion": certificate.occasion},
        "date": era_date(date) if _is_japanese() else formats.date_format(date, "j F Y"),
        "house": house,
        "signer": signer,
    }
    if _is_japanese():
        # Full-width letters and digits stand upright in a vertical line.
        lines = {name: jaconv.h2z(text, ascii=True, digit=True) for name, text in lines.items()}
    return {**lines, "lengths": {name: _length(text) for name, text in lines.items()}}


def era_date(date: datetime.date) -> str:
    """Such as 令和八年四月一日."""
    first_year, era = (2019, "令和") if date >= _REIWA else (1989, "平成")
    year = "元" if date.year == first_year else kanji(date.year - first_year + 1)
    return f"{era}{year}年{kanji(date.month)}月{kanji(date.day)}日"


def kanji(number: int) -> str:
    """A number from 1 to 999."""
    digits = zip(map(int, f"{number:03}"), ("百", "十", ""), strict=True)
    return "".join(
        ("" if digit == 1 and unit else _NUMERALS[digit]) + unit for digit, unit in digits if digit
    )


def _length(text: str) -> str:
    """The CSS class that sets a long line smaller."""
    longest = max(map(len, text.splitlines()), default=0) / (1 if _is_japanese() else 2)
    return "is-very-long" if longest > 24 else "is-long" if longest > 11 else ""


def _is_japanese() -> bool:
    return translation.get_language() == "ja"
