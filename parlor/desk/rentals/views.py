"""A rental's dialogs, which open over the floor board."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from parlor.desk.dialogs import done, form_dialog, show_dialog
from parlor.desk.quick_actions import QuickActionForm, quick_action
from parlor.desk.rentals import forms
from parlor.desk.rentals.starting import StartForm, start_dialog
from parlor.web.access import StaffRequest, desk_is_closed, staff_page
from tables.board.reading import read_floor
from tables.core import clock
from tables.core.records import find
from tables.floor.tables import tables_of
from tables.models import Rental, Renter
from tables.models.sales import tab_totals
from tables.rentals import people, running
from tables.rentals.billing import Meter, rentals_of, renter_name
from tables.rentals.group_bills import others_on_bill
from tables.rentals.shares import ChargedShare, charge_share, share_of
from tables.rentals.tariffs import tariffs_of
from tables.sales.parts import net_of
from tables.sales.shares import Shares
from tables.writing.results import UseCaseResult


@staff_page()
def start(request: StaffRequest, table_id: UUID) -> HttpResponse:
    table = find(tables_of(request.house), table_id)
    return start_dialog(StartForm(request, table=table), table.name)


@staff_page()
def rental(request: StaffRequest, rental_id: UUID) -> HttpResponse:
    return _rental_dialog(request, _meter(request, rental_id))


def _rental_dialog(request: StaffRequest, meter: Meter) -> HttpResponse:
    rental = meter.rental
    is_live = meter.is_running and not desk_is_closed(request, request.staff)
    context = {
        "meter": meter,
        "rental": rental,
        "is_live": is_live,
        "others": list(others_on_bill(rental)),
        "bill": forms.explain_meter(meter),
        "renters": _renter_rows(meter) if is_live else [],
        "goods": forms.goods_on(rental),
        "paid": forms.paid_on(rental) if rental.tab.is_open else 0,
        "due": tab_totals([rental.tab], unpaid=True)[rental.tab_id],
        "has_other_tariff": any(
            (one.name, one.terms) != (rental.tariff_name, rental.terms) for one in tariffs_of(request.house)
        ),
        "free_tables": [view.table for view in read_floor(request.house).tables if view.is_free],
    }
    return show_dialog(request, "desk/rentals/rental.html", context)


def _renter_rows(meter: Meter) -> list[dict[str, object]]:
    bill = Shares(meter.rental.tab)
    return [
        {
            "renter": renter,
            "name": renter_name(renter),
            "share": share_of(meter, renter),
            "due": net_of(bill.of_person(renter.number)),
        }
        for renter in meter.renters
    ]


@staff_page()
def end(request: StaffRequest, rental_id: UUID) -> HttpResponse:
    meter = _meter(request, rental_id)
    if request.method == "GET" and not meter.is_running:
        return _rental_dialog(request, meter)
    is_last = not others_on_bill(meter.rental).filter(state=Rental.State.RUNNING).exists()

    def then(result: UseCaseResult) -> HttpResponse:
        ended = _meter(request, rental_id)
        if ended.rental.tab.is_held:
            return done(request, next_dialog=_rental_dialog(request, ended))
        return redirect("sales:pay", ended.rental.tab_id)

    return form_dialog(
        forms.EndForm(request, meter),
        then,
        "desk/rentals/end.html",
        title=meter.rental.title,
        submit=_("End and take payment") if is_last else _("End this table"),
    )


@staff_page()
def start_time(request: StaffRequest, rental_id: UUID) -> HttpResponse:
    return _change_dialog(
        forms.StartTimeForm(request, _meter(request, rental_id)), _("Correct the start time")
    )


@staff_page()
def join(request: StaffRequest, rental_id: UUID) -> HttpResponse:
    return _change_dialog(forms.JoinForm(request, _meter(request, rental_id)), _("Someone joins"))


@staff_page()
def renter(request: StaffRequest, rental_id: UUID, renter_id: UUID) -> HttpResponse:
    meter = _meter(request, rental_id)
    person = people.find_renter(meter.rental, renter_id)
    return _change_dialog(
        forms.RenterForm(request, meter, person), renter_name(person), "desk/rentals/renter.html"
    )


@staff_page()
def remove(request: StaffRequest, rental_id: UUID, renter_id: UUID) -> HttpResponse:
    meter = _meter(request, rental_id)
    return form_dialog(
        QuickActionForm(
            request, lambda caller: people.remove_renter(caller, rental_id=rental_id, renter_id=renter_id)
        ),
        lambda result: done(request, _("Recorded."), _rental_dialog(request, _meter(request, rental_id))),
        title=renter_name(find(Renter.objects.filter(rental=meter.rental), renter_id)),
        intro=_(
            "For someone who was never there. Their time is not charged, and their food becomes the table's."
        ),
        submit=_("Remove this person"),
        is_dangerous=True,
    )


@staff_page()
def tariff(request: StaffRequest, rental_id: UUID) -> HttpResponse:
    return _change_dialog(forms.TariffChangeForm(request, _meter(request, rental_id)), _("Change the tariff"))


@staff_page()
def withdraw(request: StaffRequest, rental_id: UUID) -> HttpResponse:
    meter = _meter(request, rental_id)
    if others_on_bill(meter.rental).exists():
        intro = _("Nothing is charged for this table. Food and drink stay on the group's bill.")
    else:
        intro = _("Nothing is charged, for the table or for goods on its bill. The rental stays on record.")
    action = _("Undo the rental's start")
    return form_dialog(
        forms.WithdrawForm(request, meter),
        lambda result: done(request, _("Undone.")),
        "desk/rentals/withdraw.html",
        title=f"{meter.rental.title} · {action}",
        intro=intro,
        submit=action,
        is_dangerous=True,
    )


@staff_page()
@require_POST
def pause(request: StaffRequest, rental_id: UUID, paused: bool) -> HttpResponse:
    return quick_action(
        request, lambda caller: running.pause_rental(caller, rental_id=rental_id, paused=paused)
    )


@staff_page()
@require_POST
def move(request: StaffRequest, rental_id: UUID, table_id: UUID) -> HttpResponse:
    return quick_action(
        request,
        lambda caller: running.move_rental(caller, rental_id=rental_id, table_id=table_id),
    )


@staff_page()
@require_POST
def leave(request: StaffRequest, rental_id: UUID, renter_id: UUID) -> HttpResponse:
    return quick_action(
        request,
        lambda caller: people.leave_rental(caller, rental_id=rental_id, renter_id=renter_id),
        _("Recorded."),
    )


@staff_page()
@require_POST
def charge(request: StaffRequest, rental_id: UUID, renter_id: UUID) -> HttpResponse:
    """Charge someone who leaves, and go on to their payment."""

    def then(result: ChargedShare) -> HttpResponse:
        meter = _meter(request, rental_id)
        if not net_of(Shares(meter.rental.tab).of_person(result["number"])):
            return done(request, _("This person has nothing to pay."), _rental_dialog(request, meter))
        return redirect(reverse("sales:pay", args=[result["tab"]], query={"person": result["number"]}))

    return form_dialog(
        QuickActionForm(
            request, lambda caller: charge_share(caller, rental_id=rental_id, renter_id=renter_id)
        ),
        then,
        title=_("Please check"),
        submit=_("Go ahead"),
    )


@staff_page()
@require_POST
def reopen(request: StaffRequest, rental_id: UUID) -> HttpResponse:
    return quick_action(
        request, lambda caller: running.reopen_rental(caller, rental_id=rental_id), _("Undone.")
    )


def _meter(request: StaffRequest, rental_id: UUID) -> Meter:
    return Meter(find(rentals_of(request.house), rental_id), clock.now(), request.house.zone)


def _change_dialog(form: forms.RentalForm, title: str, template: str = "forms/dialog.html") -> HttpResponse:
    return form_dialog(
        form, lambda result: redirect("rentals:rental", result["id"]), template, title=title, submit=_("Save")
    )
