from datetime import datetime, timedelta

from django.db import models
from django.utils.translation import pgettext_lazy

from tables.core.records import HouseRecord, Record


class Event(HouseRecord):
    """A tournament, or one day of a league. Points are in tenths."""

    class State(models.TextChoices):
        OPEN = "open", pgettext_lazy("event", "Open")
        FINISHED = "finished", pgettext_lazy("event", "Finished")
        CANCELLED = "cancelled", pgettext_lazy("event", "Cancelled")

    name = models.CharField(max_length=60)
    date = models.DateField()
    starts_at = models.TimeField(null=True)
    season = models.ForeignKey("tables.Season", models.PROTECT, null=True, related_name="events")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    # The house's rate whose rules it follows, and its own copy of them, in which no money is at stake.
    rate = models.CharField(max_length=32)
    version = models.ForeignKey("tables.RuleVersion", models.PROTECT, related_name="+")
    # A round's time limit.
    minutes = models.PositiveSmallIntegerField(null=True)
    capacity = models.PositiveSmallIntegerField(null=True)
    entry_fee = models.PositiveIntegerField(default=0)
    game_fee = models.PositiveIntegerField(default=0)
    bye_tenths = models.IntegerField(default=0)
    # Values of `rules.tournaments.TieBreak`, in order.
    tie_breaks = models.JSONField(default=list)
    keeps_teams_apart = models.BooleanField(default=True)
    # The ids of the tables to use first.
    table_ids = models.JSONField(default=list)
    # How many rounds had started when those were last chosen. Only moves in later rounds change the order.
    tables_chosen_after = models.PositiveSmallIntegerField(default=0)
    seed = models.PositiveIntegerField()
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["house", "date"])]

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN


class Entrant(HouseRecord):
    """A member in an event, or one of the staff filling a seat."""

    class State(models.TextChoices):
        ENTERED = "entered", pgettext_lazy("entrant", "Entered")
        WAITING = "waiting", pgettext_lazy("entrant", "Waiting list")
        WITHDRAWN = "withdrawn", pgettext_lazy("entrant", "Withdrew")
        # They left before playing, so the standings leave them out.
        CANCELLED = "cancelled", pgettext_lazy("entrant", "Cancelled")

    event = models.ForeignKey(Event, models.PROTECT, related_name="entrants")
    number = models.PositiveSmallIntegerField()
    member = models.ForeignKey("tables.Member", models.PROTECT, null=True, related_name="entrants")
    crew = models.ForeignKey("tables.Staff", models.PROTECT, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.ENTERED)
    # Their order on the waiting list. One who comes back keeps their number, but not their turn.
    turn = models.PositiveIntegerField(default=0)
    # Someone who is not ranked plays only when a table needs filling.
    is_ranked = models.BooleanField(default=True)
    team = models.CharField(max_length=60, blank=True)
    carried_tenths = models.IntegerField(default=0)
    # The number of the event's table at which they stay.
    stays_at = models.PositiveSmallIntegerField(null=True)
    # The numbers of the entrants whom they should not meet.
    apart_from = models.JSONField(default=list)
    # They agreed to their name being shown on a screen.
    is_named = models.BooleanField(default=False)
    is_fee_waived = models.BooleanField(default=False)
    honour = models.CharField(max_length=60, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["event", "number"], name="one_entrant_number"),
            models.CheckConstraint(
                condition=models.Q(member=None, crew__isnull=False)
                | models.Q(crew=None, member__isnull=False),
                name="entrant_is_guest_or_crew",
            ),
        ]

    @property
    def name(self) -> str:
        person = self.member or self.crew
        return person.name if person else ""

    @property
    def is_entered(self) -> bool:
        return self.state == self.State.ENTERED


class Round(Record):
    """Whether it has started or ended is read from its tables' games."""

    class Method(models.TextChoices):
        DRAWN = "drawn", pgettext_lazy("seating of a round", "Drawn in advance")
        SWISS = "swiss", pgettext_lazy("seating of a round", "Swiss")
        RANKED = "ranked", pgettext_lazy("seating of a round", "By rank")
        HAND = "hand", pgettext_lazy("seating of a round", "By hand")

    event = models.ForeignKey(Event, models.PROTECT, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    method = models.CharField(max_length=10, choices=Method, default=Method.DRAWN)
    # Only this many of the best play from this round on.
    cut_to = models.PositiveSmallIntegerField(null=True)
    carry_percent = models.PositiveSmallIntegerField(default=100)
    # Entrants' numbers: who sits out, and the standings if the seating was made from them.
    byes = models.JSONField(default=list)
    seated_from = models.JSONField(default=list)
    started_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)
    paused_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["event", "number"], name="one_round_number")]

    @property
    def needs_standings(self) -> bool:
        return self.method in (self.Method.SWISS, self.Method.RANKED) or self.cut_to is not None

    def time_left(self, now: datetime) -> timedelta | None:
        """Negative once time is up, and None without a time limit."""
        return self.ends_at - (self.paused_at or now) if self.ends_at else None


class RoundTable(Record):
    round = models.ForeignKey(Round, models.CASCADE, related_name="tables")
    number = models.PositiveSmallIntegerField()
    # Entrants' numbers, first dealer first.
    players = models.JSONField()
    game = models.OneToOneField("tables.Game", models.PROTECT, null=True, related_name="round_table")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["round", "number"], name="one_round_table_number")]


class Penalty(HouseRecord):
    """Points taken off an entrant. One that is lifted stays on record."""

    entrant = models.ForeignKey(Entrant, models.PROTECT, related_name="penalties")
    round_number = models.PositiveSmallIntegerField()
    tenths = models.PositiveIntegerField()
    reason = models.TextField()
    given_by = models.ForeignKey("tables.Staff", models.PROTECT, related_name="+")
    given_at = models.DateTimeField()
    lifted_at = models.DateTimeField(null=True)
