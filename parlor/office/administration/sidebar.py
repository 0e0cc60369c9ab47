"""The sidebars of the settings and of the prices, with each part's status."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

from django import template
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from parlor.backups.second_folder import chosen_folder
from parlor.jobs.mailer import can_send_mail
from parlor.jobs.status import job_status
from parlor.office.administration.getting_started import progress_of
from parlor.office.backups.alerts import backup_alerts
from parlor.web.access import StaffRequest
from parlor.wording.money import money
from tables.floor.tables import tables_of
from tables.houses.chats import chats_of
from tables.houses.mail import recipients_of
from tables.models import ApiToken, Job, Kiosk, Offer, Role, Staff
from tables.outside.address import public_host
from tables.prices.plans import plans_of
from tables.rentals.tariffs import tariffs_of
from tables.sales.issuer import receipt_settings
from tables.sales.menu import menu_of, methods_of
from tables.sales.settings import till_settings

register = template.Library()


@dataclass(frozen=True)
class Part:
    url_name: str
    label: str
    icon: str
    status: str | int = ""
    tone: str = ""

    @property
    def url(self) -> str:
        return reverse(f"office:{self.url_name}")


Group = tuple[str, list[Part]]


@register.inclusion_tag("office/administration/sidebar.html", takes_context=True)
def sidebar(context: template.RequestContext) -> dict[str, Any]:
    request = cast(StaffRequest, context.request)
    home = Part("prices", _("Prices"), "tag")
    if request.path.startswith(home.url):
        groups: list[Group] = [(home.label, list(_prices(request)))]
    else:
        home = Part("settings", _("Settings"), "settings")
        groups = [
            (pgettext("settings", "The shop"), list(_shop(request))),
            (pgettext("settings", "Money"), list(_money(request))),
            (pgettext("settings", "Devices and messages"), list(_devices(request))),
            (pgettext("settings", "Data"), list(_data(request))),
        ]
    above = [part for _title, parts in groups for part in parts if request.path.startswith(part.url)]
    current = max(above, key=lambda part: len(part.url), default=None)
    return {"groups": groups, "current": current, "home": home, "is_home": request.path == home.url}


def _prices(request: StaffRequest) -> Iterator[Part]:
    house, features = request.house, request.house.features
    yield Part("prices", _("All prices"), "tag")
    if (plans := plans_of(house).count()) or features.plans:
        yield _counted("plans", pgettext("plan", "Plans"), "ticket", plans, is_needed=not features.game_fees)
    if (tariffs := tariffs_of(house).count()) or features.rentals:
        yield _counted("tariffs", _("Rental tariffs"), "clock", tariffs, is_needed=True)
    if (items := menu_of(house).count()) or features.goods:
        yield _counted("menu", _("Menu"), "cup-soda", items)
    if (offers := Offer.objects.filter(house=house, is_retired=False).count()) or features.games:
        yield Part("discounts", _("Discounts and terms"), "badge-percent", offers or "")


def _shop(request: StaffRequest) -> Iterator[Part]:
    house = request.house
    yield Part("settings", pgettext("settings", "General"), "store")
    if progress := progress_of(request):
        yield Part(
            "checklist", _("Getting started"), "list-checks", "{done}/{total}".format(**progress), "amber"
        )
    elif request.staff.holds(Role.OWNER):
        yield Part("checklist", _("Getting started"), "list-checks")
    yield Part("features", _("Features"), "sliders-horizontal", house.get_kind_display())
    if house.features.games:
        yield Part("rules", _("Rules"), "book-open")
    yield Part("tables", _("Tables"), "layout-grid", tables_of(house).count())
    yield Part(
        "staff", _("Staff and PINs"), "users", Staff.objects.filter(house=house, is_active=True).count()
    )


def _money(request: StaffRequest) -> Iterator[Part]:
    yield Part("prices", _("Prices"), "tag")
    methods = methods_of(request.house).count()
    yield Part("payment-methods", _("Cashless methods"), "credit-card", methods or _("Cash only"))
    limit = _("Up to %(sum)s") % {"sum": money(till_settings(request.house).discount_limit)}
    yield Part("till", _("Discounts and payments"), "calculator", limit)
    is_registered = bool(receipt_settings(request.house).registration)
    status = pgettext("settings", "Registered") if is_registered else pgettext("settings", "No number")
    yield Part("receipt-settings", _("Receipts and tax"), "receipt", status, "green" if is_registered else "")
    yield Part("expense-settings", _("Expenses and tax"), "hand-coins")


def _devices(request: StaffRequest) -> Iterator[Part]:
    house = request.house
    yield Part("devices", _("Connect a device"), "wifi")
    digests = list(Kiosk.objects.filter(house=house, revoked_at=None).values_list("digest", flat=True))
    if not all(digests):
        yield Part("kiosks", _("Tablets and screens"), "tablet", _("Not paired yet"), "amber")
    elif digests or house.features.games:
        yield _counted("kiosks", _("Tablets and screens"), "tablet", len(digests))
    yield _switched("outside", _("From outside"), "globe", bool(public_host()))
    if not request.staff.holds(Role.OWNER):
        return
    if job_status(Job.Kind.MAIL, house).error:
        yield Part("notes", _("Note after each close"), "bell", pgettext("settings", "Failed"), "red")
    else:
        is_sent = chats_of(house).exists() or bool(recipients_of(house) and can_send_mail())
        yield _switched("notes", _("Note after each close"), "bell", is_sent)


def _data(request: StaffRequest) -> Iterator[Part]:
    is_owner = request.staff.holds(Role.OWNER)
    if is_owner:
        yield Part("backups", _("Backups"), "hard-drive", *_backup_status(request))
    if not request.house.features.games:
        # The top bar leaves it out, but erasing a name starts there.
        yield Part("members", _("Members"), "users")
    yield Part("imports", _("Import"), "upload")
    if is_owner:
        tokens = ApiToken.objects.filter(house=request.house, revoked_at=None).count()
        yield Part("api-tokens", _("API tokens"), "plug", tokens or "")
        yield Part("houses", _("Houses"), "building-2")


def _backup_status(request: StaffRequest) -> tuple[str, str]:
    if alerts := backup_alerts(request):
        return pgettext("settings", "Check"), alerts[0].tone
    if not chosen_folder():
        return pgettext("settings", "No second copy"), "amber"
    return pgettext("settings", "Good"), "green"


def _counted(url_name: str, label: str, icon: str, count: int, *, is_needed: bool = False) -> Part:
    tone = "amber" if is_needed and not count else ""
    return Part(url_name, label, icon, count or pgettext("settings", "None"), tone)


def _switched(url_name: str, label: str, icon: str, is_on: bool) -> Part:
    status = pgettext("settings", "On") if is_on else pgettext("settings", "Off")
    return Part(url_name, label, icon, status, "green" if is_on else "")
