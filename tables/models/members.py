import datetime

from django.db import models
from django.utils.translation import gettext_lazy as _

from ledger.accounts import Kind, Ref
from tables.core.records import HouseRecord
from tables.models.imports import InUse

ADULT_AGE = 18


def is_minor(born: datetime.date, on: datetime.date) -> bool:
    return (on.year - ADULT_AGE, on.month, on.day) < (born.year, born.month, born.day)


class Member(HouseRecord):
    number = models.PositiveIntegerField()
    # Their id in the system that the house used before, if that was not a number.
    former_id = models.CharField(max_length=60, blank=True, db_default="", default="")
    name = models.CharField(max_length=60)
    reading = models.CharField(max_length=60, blank=True)
    # What the staff call them. Guests never see it: the standings show `Listing.name`.
    nickname = models.CharField(max_length=60, blank=True)
    phone = models.CharField(max_length=60, blank=True)
    note = models.TextField(blank=True)
    address = models.CharField(max_length=200, blank=True, db_default="", default="")
    emergency_name = models.CharField(max_length=60, blank=True, db_default="", default="")
    emergency_phone = models.CharField(max_length=60, blank=True, db_default="", default="")
    # Whether they agreed to be invited to play, when they last said yes or no, and how to reach them.
    may_contact = models.BooleanField(db_default=False, default=False)
    contact_answered_at = models.DateTimeField(null=True)
    contact_by = models.CharField(max_length=60, blank=True, db_default="", default="")
    invited_at = models.DateTimeField(null=True)
    search_text = models.TextField()
    # A card can sign its holder in, so its code is not kept.
    card_digest = models.CharField(max_length=64, blank=True)
    pin_hash = models.CharField(max_length=128, blank=True)
    born_on = models.DateField(null=True, blank=True)
    age_checked = models.BooleanField(default=False)
    bar_reason = models.TextField(blank=True)
    fee_class = models.ForeignKey("tables.Offer", models.PROTECT, null=True, blank=True, related_name="+")
    # Imported members came before these books began, so they never count as new guests.
    is_imported = models.BooleanField(default=False)
    source = models.ForeignKey("tables.Import", models.PROTECT, null=True, related_name="+")
    is_anonymised = models.BooleanField(default=False)
    usual_rates = models.JSONField(default=list)
    last_visit_at = models.DateTimeField(null=True)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="duplicates")
    created_at = models.DateTimeField()

    objects = InUse["Member"]()
    # An unfinished import's members are hidden, but hold their numbers and cards.
    with_pending = models.Manager["Member"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["house", "number"], name="one_member_number"),
            models.UniqueConstraint(
                fields=["house", "card_digest"],
                condition=~models.Q(card_digest=""),
                name="one_member_to_a_card",
            ),
        ]
        indexes = [models.Index(fields=["house", "last_visit_at"])]

    @property
    def account(self) -> Ref:
        return Ref(Kind.MEMBER, str(self.id))

    @property
    def has_card(self) -> bool:
        return bool(self.card_digest)

    def is_minor_on(self, date: datetime.date) -> bool:
        return bool(self.born_on and is_minor(self.born_on, date))

    def is_known_adult_on(self, date: datetime.date) -> bool:
        return self.age_checked and not self.is_minor_on(date)


class MemberTag(HouseRecord):
    """A word by which staff group members. A house's tags are those that some member has."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="tags")
    name = models.CharField(max_length=20)

    class Meta:
        indexes = [models.Index(fields=["house", "name", "member"])]


class Pairing(HouseRecord):
    """Two members who must not, or want to, share a table."""

    class Wish(models.TextChoices):
        APART = "apart", _("Never at one table")
        TOGETHER = "together", _("Like to sit together")

    first = models.ForeignKey(Member, models.PROTECT, related_name="+")
    second = models.ForeignKey(Member, models.PROTECT, related_name="+")
    wish = models.CharField(max_length=10, choices=Wish)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="one_wish_for_a_pair"),
            models.CheckConstraint(condition=models.Q(first__lt=models.F("second")), name="pair_in_order"),
        ]


class Mention(HouseRecord):
    """Text in another record that may name someone being erased, kept until a manager reviews it.

    It stores only the text's position and digest, never the text.
    """

    # Null when a manager looked for someone who is not a member.
    member = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    # A key of `tables.privacy.places.PLACES`.
    place = models.CharField(max_length=20)
    record = models.UUIDField()
    start = models.PositiveIntegerField()
    length = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)
