"""Standings among the members who ask to be listed, by nickname."""

from dataclasses import dataclass
from fractions import Fraction
from uuid import UUID

from django.db.models import Count, F, Q, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from tables import limits
from tables.errors import BadInput, Conflict
from tables.houses.models import House
from tables.kiosks.models import Listing
from tables.members.models import Member
from tables.members.record import Period, finished_seats, imported_seats
from tables.members.register import find_member
from tables.members.search import folded, members_of, search_text
from tables.records import Id
from tables.writing.path import Answer, Write, use_case


@dataclass
class Entrant:
    member_id: UUID
    nickname: str
    games: int = 0
    tops: int = 0
    games_with_points: int = 0
    tenths: int = 0
    place: int = 0

    @property
    def top_rate(self) -> Fraction:
        return Fraction(self.tops, self.games)


@dataclass(frozen=True)
class Standings:
    """A house that mostly notes only the top has few points to rank by, and ranks by top rate."""

    entrants: list[Entrant]
    by_points: bool


def standings_in(house: House, rule_set_id: UUID, period: Period, least_games: int) -> Standings:
    listed = members_of(house).filter(listing__isnull=False)
    entrants = {one.id: Entrant(one.id, one.nickname) for one in listed if has_public_nickname(one)}
    here = finished_seats(rule_set_id, period).annotate(who=F("visit__member"))
    before = imported_seats(rule_set_id, period).annotate(who=Coalesce("member__merged_into", "member"))
    for seats in (here, before):
        totals = seats.filter(who__in=listed.values("pk")).values_list("who")
        for who, games, tops, with_points, tenths in totals.annotate(
            games=Count("pk"),
            tops=Count("pk", filter=Q(rank=1)),
            with_points=Count("tenths"),
            points=Sum("tenths", default=0),
        ):
            if entrant := entrants.get(who):
                entrant.games += games
                entrant.tops += tops
                entrant.games_with_points += with_points
                entrant.tenths += tenths
    return _ranked([one for one in entrants.values() if one.games >= max(least_games, 1)])


def has_public_nickname(member: Member) -> bool:
    """An anonymised member has no nickname, and so drops out."""
    return folded(member.nickname) not in ("", folded(member.name), folded(member.reading))


def is_listed(member: Member) -> bool:
    return has_public_nickname(member) and Listing.objects.filter(member=member).exists()


@use_case()
def join_standings(write: Write, *, member_id: Id, nickname: str) -> Answer:
    member = find_member(write, member_id)
    member.nickname = limits.checked_name(nickname, "nickname")
    if not has_public_nickname(member):
        raise BadInput("real_name", _("Choose a nickname that is not your real name."), "nickname")
    others = members_of(write.house).filter(listing__isnull=False).exclude(pk=member.pk)
    if folded(member.nickname) in map(folded, others.values_list("nickname", flat=True)):
        raise Conflict("nickname_taken", _("Someone in the standings already has that nickname."), "nickname")
    member.search_text = search_text(member)
    member.save(update_fields=["nickname", "search_text"])
    Listing.objects.get_or_create(house=write.house, member=member, defaults={"since": write.now})
    return {"id": member.id}


@use_case()
def leave_standings(write: Write, *, member_id: Id) -> Answer:
    member = find_member(write, member_id)
    Listing.objects.filter(member=member).delete()
    return {"id": member.id}


def _ranked(entrants: list[Entrant]) -> Standings:
    by_points = 2 * sum(one.games_with_points for one in entrants) >= sum(one.games for one in entrants)

    def merit(entrant: Entrant) -> Fraction:
        return Fraction(entrant.tenths) if by_points else entrant.top_rate

    entrants.sort(key=lambda one: (-merit(one), -one.games, one.nickname))
    first_with: dict[Fraction, int] = {}
    for place, entrant in enumerate(entrants, 1):
        entrant.place = first_with.setdefault(merit(entrant), place)
    return Standings(entrants, by_points)
