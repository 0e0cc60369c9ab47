"""The games, visits and table use behind the dashboard's counts."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import Count, Exists, OuterRef, Prefetch, Q
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from parlor.office.reports.charts import use_url
from parlor.office.reports.filters import SpanForm, link
from parlor.office.reports.listings import Column, Linked, Listing, numbers, report_page, sums, weekday_name
from parlor.spreadsheets.writing import Row
from parlor.wording.books import worded
from parlor.wording.numbers import amount, points
from parlor.wording.values import describe_place
from tables.days.report import group_guests
from tables.models import Game, PastGame, PastSeat, Seat, Table
from tables.reports.figures import guest_visits, past_games
from tables.reports.rate_names import rate_names
from tables.reports.table_use import VOIDED_AFTER_CLOSE, by_hour, floor_of

MARK = "○"
MOST_SEATS = 4


class GamesForm(SpanForm):
    """`crew` is one member of staff, or "any"."""

    rate = forms.CharField(required=False, max_length=60, widget=forms.HiddenInput)
    crew = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_crew(self) -> UUID | str:
        crew: str = self.cleaned_data["crew"]
        return crew if crew in ("", "any") else forms.UUIDField().clean(crew)


class VisitsForm(SpanForm):
    only = forms.ChoiceField(required=False, choices=[("new", "new")], widget=forms.HiddenInput)
    member = forms.UUIDField(required=False, widget=forms.HiddenInput)


class TableUseForm(SpanForm):
    table = forms.UUIDField(required=False, widget=forms.HiddenInput)
    weekday = forms.IntegerField(required=False, min_value=0, max_value=6, widget=forms.HiddenInput)
    hour = forms.IntegerField(required=False, min_value=0, max_value=23, widget=forms.HiddenInput)


@report_page("games", GamesForm)
def games(form: GamesForm) -> Listing:
    rates, rate, crew = rate_names(form.house), form.cleaned_data["rate"], form.cleaned_data["crew"]
    found = Game.objects.filter(Q(state=Game.State.FINISHED) | VOIDED_AFTER_CLOSE, day__in=_day_ids(form))
    if rate:
        found = found.filter(rate=rate)
    if crew:
        whose = {"visit__crew__isnull": False} if crew == "any" else {"visit__crew": crew}
        found = found.filter(Exists(Seat.objects.filter(game=OuterRef("pk"), **whose)))
    seats = Prefetch("seats", Seat.objects.select_related("visit__member", "visit__crew"))

    def row(game: Game) -> Row:
        own, is_void = game.seats.all(), game.state == Game.State.VOID
        players = [(seat.visit.name, seat) for seat in sorted(own, key=lambda seat: seat.rank or MOST_SEATS)]
        name = f"{game.table.name} " + _("Game %(number)s") % {"number": game.number}
        return [
            game.day.date,
            game.ended_at,
            Linked(name, reverse("desk:game", args=[game.id]), True),
            worded(rates, game.rate),
            _("Voided after the close") if is_void else "\n".join(_finish(*one) for one in players),
            sum(seat.visit.is_crew for seat in own),
            sum(seat.fee for seat in own),
            *_seat_cells([] if is_void else players),
        ]

    features = form.house.features
    return Listing(
        " · ".join(
            filter(None, [_("Games with crew") if crew else _("Finished games"), worded(rates, rate)])
        ),
        [
            Column(_("Business date"), on_page=False),
            Column(pgettext("report", "Ended")),
            Column(pgettext("report", "Game")),
            Column(_("Rate"), on_page=features.stakes),
            Column(_("Players and scores"), wraps=True),
            *numbers(_("Crew seats"), on_page=features.crew),
            *sums(pgettext("report", "Fees"), on_page=features.game_fees),
            *_seat_columns(),
        ],
        found.select_related("day", "table").prefetch_related(seats).order_by("ended_at", "id"),
        lambda batch: [row(game) for game in batch],
    )


@report_page("visits", VisitsForm)
def visits(form: VisitsForm) -> Listing:
    found, only_new = guest_visits(_day_ids(form)), form.cleaned_data["only"]
    if only_new:
        found = found.filter(Q(is_new=True))
    if member := form.cleaned_data["member"]:
        found = found.filter(member=member)

    def row(visit: Any) -> Row:
        name = Linked(visit.name, reverse("desk:visit", args=[visit.id]), True)
        marks = [MARK if is_so else None for is_so in (visit.is_new, visit.came_back)]
        return [visit.day.date, name, visit.arrived_at, visit.left_at, *marks]

    titles = [_("Name"), pgettext("visit", "Arrived"), pgettext("visit", "Left"), pgettext("guests", "New")]
    return Listing(
        _("New guests") if only_new else _("Guests' visits"),
        [Column(_("Business date"), on_page=False), *map(Column, titles), Column(_("Came back since"))],
        found.select_related("day", "member").order_by("arrived_at", "id"),
        lambda batch: [row(visit) for visit in batch],
        template="office/reports/visits.html",
        context={
            "in_groups": 0 if only_new or member else group_guests(_day_ids(form)).count(),
            "groups_url": link("report-groups", form.span),
        },
    )


@report_page("groups", SpanForm)
def groups(form: SpanForm) -> Listing:
    people = group_guests(_day_ids(form))
    columns = [
        f"rental__{name}" for name in ("id", "day__date", "name", "table__name", "started_at", "ended_at")
    ]
    return Listing(
        _("Groups' visits"),
        [
            Column(_("Business date"), on_page=False),
            *map(Column, [_("Table"), _("Name")]),
            *numbers(_("Guests")),
            *map(Column, [pgettext("report", "Started"), pgettext("report", "Ended")]),
        ],
        people.values_list(*columns).annotate(Count("id")).order_by("rental__started_at", "rental__id"),
        lambda batch: [
            [date, Linked(table, reverse("rentals:rental", args=[id]), True), name, count, start, end]
            for id, date, name, table, start, end, count in batch
        ],
        total=[None, _("Total"), None, people.count(), None, None],
    )


@report_page("table-use", TableUseForm)
def table_use(form: TableUseForm) -> Listing:
    house = form.house
    table, weekday, hour = (form.cleaned_data[key] for key in ("table", "weekday", "hour"))
    names = dict(Table.objects.filter(house=house).values_list("id", "name"))
    uses = [
        (day.date, use)
        for day, floor in floor_of(house, list(form.span.days(house))).items()
        if day.date and weekday in (None, day.date.weekday())
        for use in floor.uses
        if table in (None, use.table_id)
        and (hour is None or hour in dict(by_hour(house, use.start, use.end)))
    ]
    day_name = None if weekday is None else weekday_name(weekday)
    narrowed = [names.get(table), day_name, None if hour is None else f"{hour}:00"]
    kinds = {False: pgettext("report", "Game"), True: pgettext("timeline", "Rental")}
    return Listing(
        " · ".join(map(str, filter(None, [pgettext("listing", "Table use"), *narrowed]))),
        [
            Column(_("Business date"), on_page=False),
            *map(Column, [_("Table"), pgettext("entry", "Kind"), pgettext("report", "Started")]),
            Column(pgettext("report", "Ended")),
            *numbers(pgettext("report", "Minutes")),
        ],
        uses,
        lambda batch: [
            [
                date,
                names[use.table_id],
                Linked(kinds[use.is_rental], use_url(use), True),
                use.start,
                None if use.is_running else use.end,
                round((use.end - use.start).total_seconds() / 60),
            ]
            for date, use in batch
        ],
    )


@report_page("past-games", SpanForm)
def imported_games(form: SpanForm) -> Listing:
    rates, seats = rate_names(form.house), PastSeat.objects.select_related("member").order_by("rank")

    def row(game: PastGame) -> Row:
        players = [
            (seat.member.name if seat.member else seat.name or _("(erased)"), seat)
            for seat in game.seats.all()
        ]
        return [
            game.date,
            worded(rates, game.rate),
            "\n".join(_finish(*one) for one in players),
            *_seat_cells(players),
        ]

    return Listing(
        _("Imported past games"),
        [
            Column(_("Business date")),
            Column(_("Rate")),
            Column(_("Players, in order of finish"), wraps=True),
            *_seat_columns(),
        ],
        past_games(form.house, form.span)
        .prefetch_related(Prefetch("seats", seats))
        .order_by("played_at", "id"),
        lambda batch: [row(game) for game in batch],
        note=_("They have no money in the books, and are counted apart from the house's own games."),
    )


def _day_ids(form: SpanForm) -> list[UUID]:
    return list(form.span.days(form.house).values_list("id", flat=True))


def _finish(name: str, seat: Seat | PastSeat) -> str:
    """A player with as much of their result as was noted."""
    parts = [
        describe_place(seat.rank) if seat.rank else "",
        name,
        "" if seat.score is None else amount(seat.score),
        "" if seat.tenths is None else f"({points(seat.tenths)})",
    ]
    return " ".join(filter(None, parts))


def _seat_columns() -> list[Column]:
    """A download has each player's figures in columns of their own."""
    titles = [
        _("Name"),
        pgettext("ranking", "Place"),
        pgettext("ranking", "Score"),
        pgettext("kiosk", "Points"),
    ]
    return [Column(f"{title} {seat}", on_page=False) for seat in range(1, MOST_SEATS + 1) for title in titles]


def _seat_cells(players: Sequence[tuple[str, Seat | PastSeat]]) -> Row:
    cells: list[object] = []
    for name, seat in players:
        cells += [
            name,
            seat.rank,
            seat.score,
            None if seat.tenths is None else Decimal(seat.tenths).scaleb(-1),
        ]
    return cells + [None] * (4 * MOST_SEATS - len(cells))
