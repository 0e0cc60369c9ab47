"""Finding a member as staff type: any kana, any width, with or without spaces."""

import re

import jaconv
from django.db.models import Case, F, Q, QuerySet, When

from tables.core import limits
from tables.core.text import digest_of, folded
from tables.models import House, Member

_LONGEST_NUMBER = 9
# What people put between the digits of a phone number, as part of a regular expression.
PHONE_MARK = "[-‐‑–—―−－ーｰ()（）. \u3000]"
_PHONE_ENDING, _PHONE_PART = 4, 7
_CODE_LETTERS = re.compile("[!-~]{4,}")
# Inside other letters or digits, a shorter code would turn up by chance.
_INNER_CODE_LENGTHS = range(6, 41)
# Stays under the database's limit on query parameters.
_BATCH = 900


def card_digest_of(scanned: str) -> str:
    """The digest that is stored for a card's code, or "" for an empty code."""
    code = folded(scanned)
    return code and digest_of(code)


def refuse_house_card(house: House, text: str, field: str) -> None:
    """Refuse text that holds a typed or imported card code. These have no fixed format to look for."""
    digests = list(map(digest_of, _possible_codes(folded(text))))
    holders = Member.objects.filter(house=house).exclude(card_digest="")
    for start in range(0, len(digests), _BATCH):
        if holders.filter(card_digest__in=digests[start : start + _BATCH]).exists():
            raise limits.card_code_refusal(field)


def _possible_codes(text: str) -> set[str]:
    """The substrings that could be a scanned code, allowing for Japanese input turning letters into kana."""
    runs = {*_CODE_LETTERS.findall(text), *_CODE_LETTERS.findall(jaconv.kana2alphabet(text))}
    inner = (
        run[at : at + size]
        for run in runs
        for size in _INNER_CODE_LENGTHS
        for at in range(len(run) - size + 1)
    )
    return {text, *runs, *inner} - {""}


def search_text(member: Member) -> str:
    texts = [member.name, member.reading, member.nickname, *filter(None, [member.former_id])]
    return "\n".join(map(folded, texts))


def members_of(house: House) -> QuerySet[Member]:
    return Member.objects.filter(house=house, merged_into=None)


def search_members(house: House, query: str) -> QuerySet[Member]:
    """Matches by number, card or former id first, then whoever came most recently."""
    query = folded(query)[:60]
    by_recency = (F("last_visit_at").desc(nulls_last=True), "number")
    if not query:
        return members_of(house).order_by(*by_recency)
    former_id = Q(former_id__iexact=query) if any(map(str.isdigit, query)) else Q()
    exact = Q(pk__in=_ids_by_card_or_number(house, query, also=former_id))
    matches = members_of(house).filter(exact | Q(search_text__contains=query) | _phone_like(query))
    return matches.order_by(Case(When(exact, then=0), default=1), *by_recency)


def scanned_member(house: House, code: str) -> Member | None:
    """The member with this card code or number, if any."""
    code = folded(code)[:60]
    return members_of(house).filter(pk__in=_ids_by_card_or_number(house, code)[:1]).first() if code else None


def namesakes(house: House, name: str) -> list[Member]:
    return list(members_of(house).filter(search_text__startswith=folded(name) + "\n").order_by("number"))


def lookalikes(house: House, name: str) -> QuerySet[Member]:
    """Members who share the start of this name, such as someone registered by their family name alone."""
    text, words = folded(name)[:60], name.split()
    match = Q(pk__in=[])
    for length in range(1, len(text)):
        match |= Q(search_text__startswith=text[:length] + "\n")
    if len(words) > 1 and (family := folded(words[0])):
        match |= Q(search_text__startswith=family)
    return search_members(house, "").filter(match, is_anonymised=False)


def sharing_phone(house: House, phone: str) -> list[Member]:
    digits = folded(phone)[:60]
    match = _phone_like(digits) if sum(map(str.isdigit, digits)) >= _PHONE_PART else Q()
    return list(members_of(house).filter(match).order_by("number")) if match else []


def _phone_like(query: str) -> Q:
    """A filter on phone numbers. A few digits must match the end, and more may match anywhere."""
    digits = re.sub(PHONE_MARK, "", query)
    if not re.fullmatch(rf"\+?[0-9]{{{_PHONE_ENDING},}}", digits):
        return Q()
    is_ending = len(digits) < _PHONE_PART
    if not is_ending:
        # The same number is written with a 0 or with Japan's country code.
        digits = re.sub(r"^(\+810?|0)", "", digits)
    # Numbers are stored as they were typed, at either width.
    pattern = f"{PHONE_MARK}*".join(
        f"[{digit}{jaconv.h2z(digit, digit=True)}]" for digit in digits.lstrip("+")
    )
    return ~Q(phone="") & Q(phone__regex=pattern + ("(?![-－]?[0-9０-９])" if is_ending else ""))


def _ids_by_card_or_number(house: House, code: str, also: Q | None = None) -> list[object]:
    """The ids of members with this card or number, cards first. A duplicate leads to the member kept."""
    digest = digest_of(code)
    match = Q(card_digest=digest) | (also or Q())
    if code.isascii() and code.isdigit() and len(code) <= _LONGEST_NUMBER:
        match |= Q(number=int(code))
    found = Member.objects.filter(match, house=house).values_list("id", "merged_into_id", "card_digest")
    return [kept or own for own, kept, card in sorted(found, key=lambda row: row[2] != digest)]
