"""The checklist's page."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from parlor.office.checklist.items import items_done
from parlor.web.access import StaffRequest, staff_page
from parlor.wording.money import money
from tables.houses.profiles import house_rates, local_name
from tables.models import House, Role
from tables.prices.plans import plans_of
from tables.rentals.tariffs import tariffs_of, terms_of
from tables.setup.checklist import checklist_of, confirm_prices, dismiss_checklist
from tables.writing.path import Caller


@staff_page(Role.OWNER)
def checklist(request: StaffRequest) -> HttpResponse:
    stored = checklist_of(request.house)
    done = items_done(request, stored)
    context = {
        "done": done,
        "done_count": sum(done.values()),
        "is_dismissed": stored.is_dismissed,
        "prices": _main_prices(request.house),
    }
    return render(request, "office/checklist/page.html", context)


def _main_prices(house: House) -> list[str]:
    prices = []
    if house.features.game_fees:
        words = _("%(name)s: game fee %(fee)s")
        rates = [one.rate for one in house_rates(house).values()]
        prices += [words % {"name": local_name(rate), "fee": money(rate.game_fee)} for rate in rates]
    if house.features.plans:
        words = _("%(name)s: %(price)s")
        plans = plans_of(house).filter(tariff=None)
        prices += [words % {"name": plan.name, "price": money(plan.price)} for plan in plans]
    if house.features.rentals:
        words = _("%(name)s: %(price)s an hour")
        prices += [
            words % {"name": one.name, "price": money(terms_of(one).per_hour)} for one in tariffs_of(house)
        ]
    return prices


@staff_page(Role.OWNER)
@require_POST
def confirm(request: StaffRequest) -> HttpResponse:
    confirm_prices(Caller(request.staff))
    return redirect("office:checklist")


@staff_page(Role.OWNER)
@require_POST
def dismiss(request: StaffRequest) -> HttpResponse:
    dismiss_checklist(Caller(request.staff))
    messages.success(request, _("The checklist is put away. It is still under Settings."))
    return redirect("office:dashboard")
