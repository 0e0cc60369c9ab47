"""Seating the rounds to come. The draws themselves are in `rules.draws`."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.draws import drawing
from rules.draws.divisions import by_division
from rules.draws.drawing import Conditions
from rules.draws.winds import Table
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id
from tables.events.free_tables import prefer_free_tables
from tables.events.lookup import joined_names, open_event, require_done, round_to_come
from tables.events.reading import EventView, RoundView, events_of, read_event, read_events
from tables.models import Entrant, Event, Pairing, Round, RoundTable, SeasonPlayer
from tables.writing.path import Write, use_case
from tables.writing.results import Saved


class Seated(Saved):
    rounds: list[int]
    # Over the whole event.
    repeats: int


@use_case("draw_seating", pgettext_lazy("audit", "Drew an event's seating"))
def draw_seating(write: Write, *, event_id: Id, again: bool = False) -> Seated:
    """Seat the next round by its method, and with it the rounds after it that are drawn in advance.

    With `again`, seating that has been made is replaced by a different draw.
    """
    view = open_event(write, event_id)
    if not view.to_come:
        raise Conflict("no_round_left", _("Every round has started."))
    first = view.to_come[0]
    if first.tables and not again:
        raise Conflict("already_seated", _("Round %(number)s is already seated.") % {"number": first.number})
    if first.record.needs_standings:
        require_done(view, before=first.number)
    players = players_in(view, first)
    if len(players) < view.seats:
        message = _("A table needs %(seats)s players. Add entrants, or staff to fill the seats.")
        raise Conflict("too_few", message % {"seats": view.seats})
    if first.tables:
        write.warn(_("This replaces the seating of the rounds to come. Seat cards will need printing again."))
        view.event.seed += 1
        view.event.save(update_fields=["seed"])
    write.warn(*_cut_warnings(view, first))
    write.require_confirmation()
    clear_seating(view.to_come)
    prefer_free_tables(write, view, len(players) // view.seats)
    return _seated(view.event, _seat(view, _drawn_together(view, first), players, keep=False))


@use_case("seat_round", pgettext_lazy("audit", "Seated a round by hand"))
def seat_round(write: Write, *, event_id: Id, round: int, tables: Sequence[Sequence[int]]) -> Seated:
    """`tables` holds entrants' numbers, first dealer first. Those left out have a bye, or miss the cut."""
    view = open_event(write, event_id)
    chosen = round_to_come(view, round)
    if chosen.record.cut_to:
        require_done(view, before=round)
    elif any(one.record.cut_to for one in view.to_come if one.number < round):
        raise Conflict("before_cut", _("This round can be seated only once the cut before it has been made."))
    players = [player for table in tables for player in table]
    if not tables or any(len(table) != view.seats for table in tables):
        raise BadInput(
            "wrong_player_count", _("Each table needs %(seats)s players.") % {"seats": view.seats}, "tables"
        )
    allowed = {one.number for one in [*view.still_in, *view.fillers]}
    if len(set(players)) < len(players) or not set(players) <= allowed:
        raise BadInput(
            "bad_seating", _("Seat only those who are still in the event, and each once."), "tables"
        )
    resting = [] if chosen.record.cut_to else [one for one in view.still_in if one.number not in players]
    if len(resting) >= view.seats:
        write.warn(_("These will sit out: %(names)s") % {"names": joined_names(resting)})
    seating = drawing.Round(tuple(map(tuple, tables)), tuple(sorted(one.number for one in resting)))
    _store(chosen, seating, [])
    return _seated(view.event, [round])


@use_case("swap_entrants", pgettext_lazy("audit", "Swapped two entrants' seats"))
def swap_entrants(write: Write, *, event_id: Id, round: int, first: int, second: int) -> Seated:
    """Exchange two entrants' places in a round. One of them may be sitting out."""
    view = open_event(write, event_id)
    other = {first: second, second: first}
    tables = [table.record.players for table in round_to_come(view, round).tables]
    if first == second or not any(player in other for table in tables for player in table):
        raise BadInput(
            "bad_seating", _("Choose two different entrants, of whom at least one has a seat."), "second"
        )
    swapped = [[other.get(player, player) for player in table] for table in tables]
    return seat_round(write, event_id=event_id, round=round, tables=swapped)


def redraw(write: Write, event: Event) -> None:
    """After a change of entrants, seat again the rounds to come that were seated, moving few people."""
    # A draw holds the house's lock for up to a second, so none is made for a request that will not be kept.
    if write.caller.trial_lines is not None:
        return
    view = read_event(event)
    if not any(round.tables for round in view.to_come):
        return
    write.require_confirmation()
    number = view.to_come[0].number
    while number <= len(view.rounds):
        first = view.rounds[number - 1]
        run = list(takewhile(lambda round: round.tables, _drawn_together(view, first)))
        players = players_in(view, first)
        if len(players) < view.seats:
            clear_seating(view.rounds[number - 1 :])
            return
        if run:
            _seat(view, run, players, keep=True)
            view = read_event(event)
        number += len(run) or 1


def clear_seating(rounds: Sequence[RoundView]) -> None:
    records = [round.record for round in rounds]
    RoundTable.objects.filter(round__in=records).delete()
    Round.objects.filter(pk__in=[record.pk for record in records]).update(byes=[], seated_from=[])


def players_in(view: EventView, round: RoundView) -> list[int]:
    """Who is in a round, best first. Staff join only if there are enough of them to complete a table."""
    # Until it starts, a cut has not yet removed anyone from the standings.
    cuts = [one.record.cut_to for one in view.to_come if one.number <= round.number and one.record.cut_to]
    ranked = [entrant.number for entrant in view.still_in][: min(cuts, default=None)]
    missing = -len(ranked) % view.seats
    fillers = [entrant.number for entrant in view.fillers]
    return ranked + (fillers[:missing] if len(fillers) >= missing else [])


def is_outdated(view: EventView, round: RoundView) -> bool:
    """Whether the round was seated from standings that a correction or a penalty has changed since."""
    seated_from = round.record.seated_from
    return bool(seated_from) and not round.has_started and seated_from != players_in(view, round)


def clashes(view: EventView) -> list[tuple[int, Entrant, Entrant]]:
    """The round and the pair, wherever two who should be apart are to share a table."""
    groups = _apart(view)
    return [
        (round.number, view.entrants[together[0]], view.entrants[together[1]])
        for round in view.to_come
        for table in round.tables
        for group in groups
        if len(together := sorted(group.intersection(table.players))) > 1
    ]


def _met_in_season(view: EventView) -> list[Table]:
    """Who has met on the season's other days, by their numbers in this event."""
    event = view.event
    if event.season_id is None:
        return []
    others = events_of(event.house).filter(season=event.season_id).exclude(pk=event.pk)
    numbers = {one.member_id: number for number, one in view.entrants.items() if one.member_id}
    return [
        tuple(
            numbers[id]
            for player in table.players
            if (id := day.entrants[player].member_id) in numbers and id
        )
        for day in read_events(list(others.exclude(state=Event.State.CANCELLED)))
        for round in day.started
        for table in round.tables
    ]


def _drawn_together(view: EventView, first: RoundView) -> list[RoundView]:
    """The rounds that are drawn together with this one."""
    if first.record.method != Round.Method.DRAWN:
        return [first]
    later = view.rounds[first.number :]
    return [
        first,
        *takewhile(lambda one: one.record.method == Round.Method.DRAWN and not one.record.cut_to, later),
    ]


def _seat(view: EventView, rounds: list[RoundView], players: list[int], *, keep: bool) -> list[int]:
    first = rounds[0]
    seed = view.event.seed * 100 + first.number
    planned = [_as_drawn(round) for round in rounds] if keep else []

    def draw(own: Sequence[int], conditions: Conditions) -> list[drawing.Round]:
        if first.record.method == Round.Method.RANKED:
            return [drawing.ranked_round(own, conditions, seed)]
        # Before the first result there is no standing to be close in.
        if first.record.method == Round.Method.SWISS and len({row.standing.total for row in view.rows}) > 1:
            return [drawing.swiss_round(own, conditions, seed, is_last=first is view.rounds[-1])]
        theirs = [drawing.Round(tuple(one for one in each.tables if set(one) & set(own))) for each in planned]
        return drawing.draw_rounds(sorted(own), len(rounds), conditions, seed, theirs)

    if first.record.method == Round.Method.HAND:
        seatings = [_refilled(planned[0] if keep else drawing.Round(()), sorted(players), view.seats)]
    else:
        seatings = by_division(draw, players, _conditions(view, first), _divisions(view, first))
    for round, seating in zip(rounds, seatings, strict=True):
        _store(round, seating, players if round.record.needs_standings else [])
    return [round.number for round in rounds]


def _refilled(seating: drawing.Round, players: list[int], seats: int) -> drawing.Round:
    """Keep a seating made by hand. Empty seats go to players without one, including a dropped table's."""
    places = [player if player in players else 0 for table in seating.tables for player in table]
    size = len(players) - len(players) % seats
    places = places[:size] + [0] * (size - len(places))
    spare = [player for player in players if player not in places]
    places = [player or spare.pop(0) for player in places]
    return drawing.Round(tuple(tuple(places[at : at + seats]) for at in range(0, size, seats)), tuple(spare))


def _conditions(view: EventView, first: RoundView) -> Conditions:
    return Conditions(
        seats=view.seats,
        played=[_as_drawn(round) for round in view.rounds[: first.number - 1] if round.tables],
        met=_met_in_season(view),
        apart=_apart(view),
        stays={
            number: one.stays_at - 1
            for number, one in view.entrants.items()
            if one.stays_at and one.is_entered
        },
    )


def _divisions(view: EventView, round: RoundView) -> dict[int, int]:
    """By entrant's number, their division in the event's season. After a cut, everyone plays together."""
    if view.event.season_id is None or any(one.record.cut_to for one in view.rounds[: round.number]):
        return {}
    roster = dict(SeasonPlayer.objects.filter(season=view.event.season_id).values_list("member", "division"))
    return {
        number: roster[id] for number, one in view.entrants.items() if (id := one.member_id) and id in roster
    }


def _apart(view: EventView) -> list[set[int]]:
    """Teams, the pairs given for this event, and members whom the house never seats together."""
    teams: dict[str, set[int]] = defaultdict(set)
    for number, entrant in view.entrants.items():
        if entrant.team and view.event.keeps_teams_apart:
            teams[entrant.team].add(number)
    given = {frozenset((number, other)) for number, one in view.entrants.items() for other in one.apart_from}
    numbers = {one.member_id: number for number, one in view.entrants.items() if one.member_id}
    never = Pairing.objects.filter(wish=Pairing.Wish.APART, first__in=numbers, second__in=numbers)
    given |= {frozenset((numbers[a], numbers[b])) for a, b in never.values_list("first", "second")}
    return [*teams.values(), *map(set, given)]


def _as_drawn(round: RoundView) -> drawing.Round:
    return drawing.Round(tuple(table.players for table in round.tables), tuple(round.record.byes))


def _store(round: RoundView, seating: drawing.Round, seated_from: list[int]) -> None:
    RoundTable.objects.filter(round=round.record).delete()
    RoundTable.objects.bulk_create(
        RoundTable(round=round.record, number=number, players=list(players))
        for number, players in enumerate(seating.tables, 1)
    )
    Round.objects.filter(pk=round.record.pk).update(byes=list(seating.byes), seated_from=seated_from)


def _cut_warnings(view: EventView, round: RoundView) -> list[str]:
    cut, rows = round.record.cut_to, [row for row in view.rows if row.entrant in view.still_in]
    if not cut or len(rows) <= cut or rows[cut - 1].standing.place != rows[cut].standing.place:
        return []
    message = _("%(first)s and %(second)s are level at the cut. The earlier entry goes through.")
    return [message % {"first": rows[cut - 1].entrant.name, "second": rows[cut].entrant.name}]


def _seated(event: Event, rounds: list[int]) -> Seated:
    return {"id": str(event.id), "rounds": rounds, "repeats": read_event(event).repeats}
