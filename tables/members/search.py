"""Finding a member as staff type: any kana, any width, with or without spaces."""

import unicodedata

import jaconv
from django.db.models import Case, F, Q, QuerySet, When

from tables.houses.api_tokens import digest_of
from tables.houses.models import House
from tables.members.models import Member

_SAME_LETTER = str.maketrans("髙﨑嵜邊邉濵濱齋齊斎澤廣國", "高崎崎辺辺浜浜斉斉斉沢広国", "・")
_LONGEST_NUMBER = 9


def folded(text: str) -> str:
    letters = jaconv.kata2hira(unicodedata.normalize("NFKC", text).casefold()).translate(_SAME_LETTER)
    return "".join(letter for letter in letters if letter.isprintable() and not letter.isspace())


def card_digest_of(scanned: str) -> str:
    """What is stored of a card's code. Empty for an empty code."""
    code = folded(scanned)
    return code and digest_of(code)


def search_text(member: Member) -> str:
    return "\n".join(folded(text) for text in (member.name, member.reading, member.nickname))


def members_of(house: House) -> QuerySet[Member]:
    return Member.objects.filter(house=house, merged_into=None)


def search_members(house: House, query: str) -> QuerySet[Member]:
    """Matches by number or card first, then whoever came most recently."""
    query = folded(query)[:60]
    by_recency = (F("last_visit_at").desc(nulls_last=True), "number")
    if not query:
        return members_of(house).order_by(*by_recency)
    exact = Q(pk__in=_identified(house, query))
    matches = members_of(house).filter(exact | Q(search_text__contains=query))
    return matches.order_by(Case(When(exact, then=0), default=1), *by_recency)


def scanned_member(house: House, code: str) -> Member | None:
    """The one member whom this card or number names."""
    code = folded(code)[:60]
    return members_of(house).filter(pk__in=_identified(house, code)[:1]).first() if code else None


def namesakes(house: House, name: str) -> list[Member]:
    return list(members_of(house).filter(search_text__startswith=folded(name) + "\n").order_by("number"))


def _identified(house: House, code: str) -> list[object]:
    """Cards before numbers. A merged duplicate's card and number lead to the member who was kept."""
    digest = digest_of(code)
    match = Q(card_digest=digest)
    if code.isascii() and code.isdigit() and len(code) <= _LONGEST_NUMBER:
        match |= Q(number=int(code))
    found = Member.objects.filter(match, house=house).values_list("id", "merged_into_id", "card_digest")
    return [kept or own for own, kept, card in sorted(found, key=lambda row: row[2] != digest)]
