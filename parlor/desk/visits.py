"""The dialog for a guest or crew member: their status, and the actions available for them."""

from dataclasses import replace
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from parlor.desk.counter import told
from parlor.desk.dialogs import done, form_dialog, show_dialog
from parlor.desk.phrases import visit_label
from parlor.web.access import StaffRequest, staff_page
from parlor.web.forms import ActionForm
from parlor.wording.people import short_names
from tables.board.reading import Floor, read_floor, runs_low
from tables.books.payments import ACCOUNT, payments_of
from tables.core.kinds import EntryKind
from tables.core.records import find
from tables.days.opening import current_day
from tables.floor.visits import visits_of
from tables.games.perks import GivenPerk
from tables.games.substitutes import hand_over_seat
from tables.models import House, Item, Offer, Seat, Visit
from tables.plans.hourly import time_due
from tables.prices.plans import plans_of
from tables.prices.terms import perks_of, spent_perks
from tables.sales.guest_bill import charged_to
from tables.sales.tabs import open_tabs
from tables.visits.balances import kept_from_before, visit_balance
from tables.visits.statement import StatementLine, statement_of
from tables.writing.path import Caller
from tables.writing.results import Saved, UseCaseResult


@staff_page()
def visit_dialog(request: StaffRequest, visit: str) -> HttpResponse:
    person = find(visits_of(request.house).select_related("table", "next_table"), visit)
    floor = read_floor(request.house)
    view, money = floor.view_of(person.table_id), visit_balance(request.house, person)
    perks = perks_of([person])
    spent = spent_perks(person) if perks else set()
    is_playing = bool(view and view.game) or person.id in floor.covering
    day = current_day(request.house)
    cannot_pay = "" if day.is_open else _("Open the day first.")
    # Where guests leave no deposit, what is on their account is simply unpaid.
    has_balance = request.house.features.deposits or person.is_crew or bool(person.funds) or money.kept > 0
    statement, charged = statement_of(person), charged_to(person)
    # Under account custody, purchases have already come off the balance.
    on_account = (charged.purchases if person.holds_tokens else 0) if has_balance else -money.kept
    context = {
        "day": day,
        "visit": person,
        "money": money,
        "kept_apart": kept_from_before(person, money, charged) if person.holds_tokens else 0,
        "intents": Visit.Intent.choices,
        "rate_names": [floor.rates[rate].name for rate in person.rates if rate in floor.rates]
        if len(floor.rates) > 1
        else [],
        "has_other_rates": not person.is_crew and (len(floor.rates) > 1 or person.rates != [*floor.rates]),
        "statement": statement if has_balance else _as_charges(statement),
        "bought": _bought(person, statement),
        "left_for_checkout": _left_for_checkout(statement),
        "kinds": dict(EntryKind.choices),
        "view": view,
        "cover": next((chair.cover for chair in view.chairs if chair.visit == person), None)
        if view
        else None,
        "is_playing": is_playing,
        "shows_balance": has_balance,
        "cannot_move": _("Covering a guest's seat") if is_playing and not view else "",
        "sell_url": reverse("sales:sell", query={"visit": str(person.id)}),
        "cannot_pay": cannot_pay,
        "cannot_leave": _("Playing. End the game first.") if is_playing else cannot_pay,
        "runs_low": bool(view and view.rate and runs_low(person, money, view.rate)),
        "perks": [perk for perk in perks if perk.id not in spent],
        "has_plans": request.house.features.plans and plans_of(request.house).exists(),
        "has_offers": _offers(request).exists(),
        "unpaid": _unpaid(request.house, person, floor) + on_account,
    }
    return show_dialog(request, "desk/visit.html", context)


@staff_page()
def seating(request: StaffRequest, visit: str) -> HttpResponse:
    person = find(visits_of(request.house), visit)
    floor = read_floor(request.house)
    return show_dialog(request, "desk/seating.html", {"visit": person, **_seating_options(floor, person)})


@staff_page()
def perks(request: StaffRequest, visit: str) -> HttpResponse:
    guest = find(visits_of(request.house), visit)
    return show_dialog(request, "desk/perks.html", {"visit": guest, "offers": _offers(request)})


def perk_told(house: House, answer: GivenPerk) -> str:
    return told(house, find(visits_of(house), answer["id"]).name, answer)


def released_told(house: House, answer: UseCaseResult) -> str:
    """A toast naming guests who lost a promised seat, so that staff can tell them."""
    names = " / ".join(visit.name for visit in visits_of(house).filter(pk__in=answer.get("released", [])))
    return _("%(name)s no longer has a seat coming, and waits again.") % {"name": names} if names else ""


class HandOverForm(ActionForm[Saved]):
    to = forms.ChoiceField(label=gettext_lazy("Who takes the seat?"), widget=forms.RadioSelect)
    result = forms.ChoiceField(label=gettext_lazy("Who bears the result?"), widget=forms.RadioSelect)
    fee = forms.ChoiceField(label=gettext_lazy("Who pays the game fee?"), widget=forms.RadioSelect)

    def __init__(self, request: StaffRequest, visit: Visit) -> None:
        super().__init__(request)
        self.visit = visit
        floor = read_floor(self.house)
        view = floor.view_of(visit.table_id)
        covers = (
            [chair.cover for chair in view.chairs if chair.visit == visit and chair.cover] if view else []
        )
        free = [*covers, *floor.free_crew, *floor.waiting]
        fitting = [other for other in free if view and view.rate and other.accepts(view.rate.id)]
        self.set_choices("to", [(other.id, visit_label(other)) for other in fitting])
        if not fitting:
            self.fields["to"].help_text = _("Nobody is free. Clock in a crew member first.")
        seats = Seat.objects.select_related("visit__member", "visit__crew", "payer__member", "payer__crew")
        self.seat = seats.filter(player=visit, is_running=True).first()
        self.is_too_late = self.seat is None
        # After an earlier hand-over, the result or the fee may be someone else's.
        bearer, payer = (self.seat.visit, self.seat.payer) if self.seat else (visit, visit)
        for name, holder in (("result", bearer), ("fee", payer)):
            self.set_choices(name, [("stays", holder.name), ("moves", _("Whoever takes the seat"))])

    def basis(self) -> object:
        """The seat and who pays for it, since the table may have started its next game meanwhile."""
        return self.seat and [self.seat.id, self.seat.visit_id, self.seat.payer_id]

    def act(self, caller: Caller) -> Saved:
        return hand_over_seat(
            caller,
            visit_id=self.visit.id,
            to_visit_id=self.cleaned_data["to"],
            takes_result=self.cleaned_data["result"] == "moves",
            takes_fee=self.cleaned_data["fee"] == "moves",
        )


@staff_page()
def hand_over(request: StaffRequest, visit: str) -> HttpResponse:
    person = find(visits_of(request.house), visit)
    return form_dialog(
        HandOverForm(request, person),
        lambda result: done(request, _("The seat has been handed over.")),
        title=_("%(name)s leaves in mid-game") % {"name": person.name},
        submit=_("Hand the seat over"),
    )


def _as_charges(statement: list[StatementLine]) -> list[StatementLine]:
    return [replace(line, amount=line.amount and -line.amount) for line in statement]


def _bought(visit: Visit, statement: list[StatementLine]) -> dict[UUID, str]:
    """What each sale or refund of their own bills was for, by entry."""
    entries = [line.entry for line in statement if line.entry and "parts" in line.entry.facts]
    items = list(Item.objects.filter(tab__visit=visit)) if entries else []
    return {
        entry.id: " / ".join(dict.fromkeys(one.label for one in items if str(one.id) in entry.facts["parts"]))
        for entry in entries
    }


def _left_for_checkout(statement: list[StatementLine]) -> set[UUID]:
    """The sales that went on their account, which is apart from the balance of a guest with tokens."""
    return {
        line.entry.id
        for line in statement
        if line.entry and any(paid.method == ACCOUNT for paid in payments_of(line.entry))
    }


def _unpaid(house: House, visit: Visit, floor: Floor) -> int:
    """Their open bills, and any hourly time that is on no bill yet."""
    bills = sum(bill.total for bill in open_tabs(house) if bill.tab.visit_id == visit.id)
    return bills if visit.left_at else bills + time_due([visit], floor.now).get(visit.id, 0)


def _offers(request: StaffRequest) -> QuerySet[Offer]:
    return Offer.objects.filter(house=request.house, is_retired=False, kind=Offer.Kind.COUPON)


def _seating_options(floor: Floor, visit: Visit) -> dict[str, Any]:
    own = floor.view_of(visit.table_id)
    names = short_names(floor.visits)
    if own and own.game:
        swaps = [other for other in own.sitters if other != visit]
        return {
            "names": names,
            "swaps": swaps,
            "covers": [] if visit.is_crew else floor.free_crew,
            "is_playing": True,
        }
    fitting = [view for view in floor.tables if view.rate and view.sitters and visit.accepts(view.rate.id)]
    with_room = [
        view
        for view in fitting
        if view.seats_to_fill or (not visit.is_crew and any(other.is_crew for other in view.next_players))
    ]
    return {
        "names": names,
        "tables": [view for view in (*with_room, *(v for v in floor.tables if v.is_free)) if view is not own],
        "swaps": [
            other for view in fitting if own and not view.game for other in view.sitters if other != visit
        ],
    }
