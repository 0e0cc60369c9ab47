"""The floor board. All that does not depend on who is looking is read and drawn once for every terminal."""

import threading
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import get_language

from parlor.desk.attention import needs_of
from parlor.desk.bookings.board import bookings_on_board
from parlor.desk.looks import rate_looks
from parlor.desk.table_cards import table_cards
from parlor.desk.undo_offers import undo_offers
from parlor.web.access import StaffRequest, staff_page
from parlor.wording.people import short_names
from parlor.wording.score_sheets import hand_label
from tables.board.invitations import vacancies
from tables.board.reading import Floor, TableView, minutes_between, read_floor, tally
from tables.board.suggestions import Suggestion, suggestions
from tables.books.undo_window import UNDO_WINDOW
from tables.core import clock
from tables.days.opening import current_day, last_closed_day
from tables.days.report import group_guests
from tables.journal.undo import undoable_in
from tables.kiosks.calls import open_calls
from tables.models import House, Visit
from tables.scoresheets.reading import hands_in_play
from tables.seating.free_endings import games_ending_for_free
from tables.writing.drawer import shortfall_seen_by


def board_page(request: StaffRequest, context: dict[str, Any]) -> HttpResponse:
    shared = _read(request.house)
    return render(request, "desk/board.html", {**shared, **_own_part(request, shared), **context})


@staff_page()
def board(request: StaffRequest) -> HttpResponse:
    return board_page(request, {})


@staff_page()
def floor(request: StaffRequest) -> HttpResponse:
    if request.GET.get("seen") == _version(request):
        return HttpResponse(status=204)
    with _reading_lock(request.house.id):
        shared = _read_once(request.house, _floor_stamp(request.house), get_language())
    return render(request, "desk/floor.html", {**shared, **_own_part(request, shared)})


@staff_page()
def calls(request: StaffRequest) -> HttpResponse:
    """Guests' calls, for the desk's other pages. On the board they come with the floor."""
    version = _floor_stamp(request.house)
    if request.GET.get("seen") == version:
        return HttpResponse(status=204)
    context = {"calls": open_calls(request.house), "day": current_day(request.house), "version": version}
    return render(request, "desk/live_calls.html", context)


def start_url(table_id: object, rate_id: str, visits: Iterable[Visit]) -> str:
    query = urlencode({"rate": rate_id, "visit": [str(visit.id) for visit in visits]}, doseq=True)
    return f"{reverse('desk:start', args=[table_id])}?{query}"


def _floor_stamp(house: House) -> str:
    # The minute is part of it, so that times on the board keep moving on a quiet floor.
    return f"{house.write_count}.{int(clock.now().timestamp()) // 60}"


def _version(request: StaffRequest) -> str:
    return f"{_floor_stamp(request.house)}.{request.staff.id.hex[:8]}"


def _own_part(request: StaffRequest, shared: dict[str, Any]) -> dict[str, Any]:
    undo = shared["undo_offers"].get(request.staff.id)
    return {
        "version": _version(request),
        "undo": undo if undo and clock.is_within(UNDO_WINDOW, undo.at) else None,
        "shortfall": shortfall_seen_by(request.staff),
    }


@cache
def _reading_lock(_house_id: UUID) -> threading.Lock:
    """Terminals that ask during a reading wait for it. Otherwise a busy server would read once for each."""
    return threading.Lock()


@lru_cache(maxsize=8)
def _read_once(house: House, _stamp: str, _language: str) -> dict[str, Any]:
    """After a change every terminal asks for the same floor, so the first one reads it for all."""
    return _read(house)


def _read(house: House) -> dict[str, Any]:
    """What the board shows to everyone in the house."""
    day, floor = current_day(house), read_floor(house)
    games, guests = tally(day)
    running = [view.game for view in floor.tables if view.game]
    unused = [view for view in floor.tables if not (view.sitters or view.meter)]
    looks = rate_looks(floor.rates)
    hands = {game_id: hand_label(state) for game_id, state in hands_in_play(running).items()}
    free_endings = {game.id for game in games_ending_for_free(running)}
    booked = bookings_on_board(house, floor)
    ideas = suggestions(floor) if day.is_open else []
    shared: dict[str, Any] = {
        "booked": booked,
        "features": house.features,
        "day": day,
        "last_day": None if day.is_open else last_closed_day(day),
        "floor": floor,
        "games": games,
        "guests": guests + group_guests([day.id]).count(),
        "here_now": len(floor.guests) + sum(len(view.meter.present) for view in floor.tables if view.meter),
        "in_use": table_cards(house, floor, looks, hands, _start_urls(floor), free_endings),
        "unused": unused,
        "free_table_urls": {view.table.id: _free_table_url(house, view) for view in unused},
        "free_count": sum(view.is_free for view in floor.tables),
        "is_anyone_seated": any(view.sitters for view in floor.tables),
        "names": short_names(floor.visits),
        "looks": looks,
        "shows_rates": len(floor.rates) > 1,
        "waits": {visit.id: minutes_between(visit.waiting_since, floor.now) for visit in floor.unseated},
        "suggestions": _suggestions(ideas),
        "vacancies": vacancies(floor, ideas) if day.is_open else [],
        "calls": open_calls(house),
        "needs": needs_of(house, floor, booked.needs),
        "undo_offers": undo_offers(house, undoable_in(house), {one.id: one.name for one in floor.visits}),
    }
    # These parts have no form in them. A form's key and CSRF token are each terminal's own.
    parts = ("tools", "needs", "unused", "tally", "people")
    return {**shared, "drawn": {part: render_to_string(f"desk/board/{part}.html", shared) for part in parts}}


def _free_table_url(house: House, view: TableView) -> str:
    """Where a table can only be rented, its dialog would be one more tap for nothing."""
    if house.features.games or not (house.features.rentals and view.is_free):
        return reverse("desk:table", args=[view.table.id])
    if view.booking and view.booking_is_due:
        return reverse("rentals:arrive", args=[view.booking.id])
    return reverse("rentals:start", args=[view.table.id])


def _start_urls(floor: Floor) -> dict[UUID, str]:
    return {
        view.table.id: start_url(view.table.id, view.rate.id, view.sitters)
        for view in floor.tables
        if view.rate and view.sitters and not view.game and not view.seats_to_fill
    }


def _suggestions(ideas: list[Suggestion]) -> list[dict[str, Any]]:
    return [
        {
            **vars(idea),
            "url": start_url(idea.table.id, idea.rate.id, idea.visits)
            if idea.starts_game
            else reverse("desk:seat", args=[idea.visits[0].id, idea.table.id], query={"rate": idea.rate.id}),
            "starts_game": idea.starts_game,
        }
        for idea in ideas
    ]
