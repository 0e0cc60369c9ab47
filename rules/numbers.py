"""Whole numbers as people type them."""

import re
import unicodedata

from rules.errors import RuleError, excerpt

MAX_LENGTH = 40
MAX_DIGITS = 15

_MINUS = "-▲△−ー‐–—―"
_NUMBER = re.compile(
    rf"""
    (?: (?P<sign>[+±{re.escape(_MINUS)}])? \ ? [¥\\]? | [¥\\] \ ? (?P<late_sign>[+{re.escape(_MINUS)}]) ) \ ?
    (?P<whole> [0-9]* | [1-9][0-9]{{0,2}} (?: (?:[,、]\ ?|\ ) [0-9]{{3}} )+ )
    (?: \. (?P<fraction>[0-9]+) )?
    \ ? (?: 円 | pt? | 点 | 枚 )?
    """,
    re.VERBOSE | re.IGNORECASE,
)


def parse_integer(text: str) -> int:
    """Read "１２，３００", "▲500" or "¥3,000". Commas out of place are refused: they usually hide a typo."""
    plain = " ".join(unicodedata.normalize("NFKC", text[: MAX_LENGTH * 10]).split())
    if not plain:
        raise RuleError("number_missing")
    match = _NUMBER.fullmatch(plain) if len(plain) <= MAX_LENGTH else None
    if not match or not (match["whole"] or match["fraction"]):
        raise RuleError("not_a_number", text=excerpt(text))
    # "3.000" may be three or three thousand, so only a shorter tail of zeros is harmless.
    if match["fraction"] not in (None, "0", "00") or not match["whole"]:
        raise RuleError("fraction", text=excerpt(text))
    digits = re.sub(r"\D", "", match["whole"])
    if len(digits) > MAX_DIGITS:
        raise RuleError("number_too_long", text=excerpt(text))
    sign = match["sign"] or match["late_sign"]
    return -int(digits) if sign and sign in _MINUS else int(digits)
