"""Stamps: one for each business date on which a member came. A game's result never earns one."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Sum
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.records import Id, find, one_or_none
from tables.models import Member, Offer, Perk, Role, StampCard, Visit
from tables.prices.offers import add_offer
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved

MOST_STAMPS = 50


@dataclass(frozen=True)
class Stamps:
    count: int
    needed: int
    coupon: Offer

    @property
    def is_full(self) -> bool:
        return self.count >= self.needed

    @property
    def to_go(self) -> int:
        return max(self.needed - self.count, 0)

    @property
    def marks(self) -> list[bool]:
        return [number < self.count for number in range(self.needed)]


def card_of(house_id: UUID) -> StampCard | None:
    cards = StampCard.objects.filter(house=house_id, is_on=True, coupon__is_retired=False)
    return one_or_none(cards.select_related("coupon"))


def stamps_of(member: Member) -> Stamps | None:
    """Counted from their visits, so that undoing one or merging two members needs no more."""
    if (card := card_of(member.house_id)) is None:
        return None
    visits = Visit.objects.filter(member=member, is_cancelled=False, day__date__gte=card.since)
    given = Perk.objects.filter(visit__member=member, is_cancelled=False).aggregate(
        sum=Sum("stamps", default=0)
    )
    return Stamps(
        max(visits.values("day__date").distinct().count() - given["sum"], 0), card.stamps, card.coupon
    )


@use_case(
    "set_stamp_card",
    pgettext_lazy("audit", "Changed the stamp card"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def set_stamp_card(
    write: Write, *, stamps: int | None = None, coupon_id: Id | None = None, discount: int = 0
) -> Saved:
    """Give a coupon for this many stamps, or stop without `stamps`. Visits count from the first setting.

    In place of a coupon, a `discount` makes a new one.
    """
    if stamps is None:
        StampCard.objects.filter(house=write.house).update(is_on=False)
        return saved(write.house)
    limits.checked_number(stamps, "stamps", most=MOST_STAMPS)
    if coupon_id is None:
        coupon_id = add_offer(write, kind=Offer.Kind.COUPON, name=_("Stamp coupon"), discount=discount)["id"]
    write.details = {"stamps": stamps}
    coupons = Offer.objects.filter(house=write.house, kind=Offer.Kind.COUPON, is_retired=False)
    values = {"stamps": stamps, "coupon": find(coupons, coupon_id), "is_on": True}
    since = write.business_date
    StampCard.objects.update_or_create(
        house=write.house, defaults=values, create_defaults={**values, "since": since}
    )
    return saved(write.house)
