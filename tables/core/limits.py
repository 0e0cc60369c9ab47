"""Bounds on what use cases accept, set well above real use."""

import datetime
import re
import unicodedata
from collections.abc import Callable

from django.utils.translation import gettext as _

from tables.core.errors import BadInput
from tables.core.yen import yen

GUEST_SUM = 1_000_000
HOUSE_SUM = 10_000_000
COUNTED_CASH = 100_000_000
LARGEST_NUMBER = 1_000_000
TOKEN_COUNT = 100_000
TABLES = 200
YEARS = range(1990, 2200)
NAME_LENGTH = 60
NOTE_LENGTH = 500
# A member card's code is MC and 26 hexadecimal digits. This also finds one that was cut short, and one
# whose letters Japanese input turned into kana.
_CARD_CODE = re.compile("m[cかせっ][0-9a-fあえかせだでばべふぁぇっ]{16,26}")


def checked_number(
    value: int,
    field: str,
    *,
    least: int = 1,
    most: int = LARGEST_NUMBER,
    worded: Callable[[int], str] = "{:,}".format,
) -> int:
    if type(value) is not int:
        raise BadInput("not_whole", _("Enter a whole number, without a fraction."), field)
    if value < 0 <= least:
        raise BadInput("negative", _("This cannot be negative."), field)
    if value < least:
        raise BadInput("too_small", _("Enter %(least)s or more.") % {"least": worded(least)}, field)
    if value > most:
        message = _("That is too large. The most is %(most)s.") % {"most": worded(most)}
        raise BadInput("too_large", message, field)
    return value


def checked_signed(value: int, field: str, *, most: int) -> int:
    """A number from minus `most` to `most`."""
    checked_number(abs(value) if type(value) is int else value, field, least=0, most=most)
    return value


def checked_sum(value: int, field: str, *, least: int = 1, most: int = GUEST_SUM) -> int:
    """A sum of money. A refusal gives the limit in yen."""
    return checked_number(value, field, least=least, most=most, worded=yen)


def checked_change(value: int, field: str, *, least: int = 1, most: int = GUEST_SUM) -> int:
    """A sum of money that may be negative. The limits apply to its absolute value."""
    checked_sum(abs(value) if type(value) is int else value, field, least=least, most=most)
    return value


def checked_date(day: datetime.date, field: str) -> datetime.date:
    if day.year not in YEARS:
        message = _("Choose a date from %(first)s to %(last)s.") % {"first": YEARS[0], "last": YEARS[-1]}
        raise BadInput("out_of_range", message, field)
    return day


def checked_text(text: str, field: str, *, most: int = NOTE_LENGTH, required: bool = False) -> str:
    text = "".join(
        letter for letter in text if letter == "\n" or unicodedata.category(letter) not in ("Cc", "Cs")
    ).strip()
    if field != "card_code":
        refuse_card_code(text, field)
    if required and not text:
        raise BadInput("required", _("This cannot be left empty."), field)
    if len(text) > most:
        raise BadInput("too_long", _("Use at most %(most)s characters.") % {"most": most}, field)
    return text


def checked_name(name: str, field: str = "name", *, required: bool = True) -> str:
    return checked_text(" ".join(name.split()), field, most=NAME_LENGTH, required=required)


def checked_reason(reason: str) -> str:
    if reason := checked_text(reason, "reason"):
        return reason
    raise BadInput("reason_required", _("Give a reason."), "reason")


def card_code_in(text: str) -> str:
    """The first member card's code in the text, at any width and with any spaces. Empty if there is none."""
    found = _CARD_CODE.search("".join(unicodedata.normalize("NFKC", text).casefold().split()))
    return found[0] if found else ""


def refuse_card_code(text: str, field: str) -> None:
    """Refuse text that holds a card code, since anyone who read it could sign in as that member.

    A scanner types into whichever field has the focus.
    """
    if card_code_in(text):
        raise card_code_refusal(field)


def card_code_refusal(field: str) -> BadInput:
    message = _("A member card was scanned into this field. Remove the card's code, then save again.")
    return BadInput("holds_card_code", message, field)
