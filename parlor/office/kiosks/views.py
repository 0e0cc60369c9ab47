"""Guests' tablets and wall screens: pairing and revoking them, and what they show."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from parlor.desk.dialogs import done, form_dialog, saving_dialog, show_dialog
from parlor.desk.quick_actions import QuickActionForm
from parlor.kiosk.links import qr_image
from parlor.network.site import current_site
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import NumberField
from parlor.web.forms import ActionForm
from parlor.wording.rankings import MEASURES, measure_name
from tables.core.records import find
from tables.kiosks import devices
from tables.kiosks.rankings import set_public_rankings, shown_measures
from tables.kiosks.settings import set_kiosk_settings, settings_of
from tables.models import Kiosk, Role
from tables.writing.path import Caller
from tables.writing.results import Saved


class TabletForm(ActionForm[Saved]):
    name = forms.CharField(
        label=gettext_lazy("Where will it stand?"),
        help_text=gettext_lazy("Such as “Entrance”. The desk sees this when a guest calls staff."),
        widget=forms.TextInput({"autofocus": True}),
    )

    def act(self, caller: Caller) -> Saved:
        return devices.add_tablet(caller, name=self.cleaned_data["name"])


class ScreenForm(ActionForm[Saved]):
    name = forms.CharField(
        label=gettext_lazy("Where does it hang?"), widget=forms.TextInput({"autofocus": True})
    )

    def act(self, caller: Caller) -> Saved:
        return devices.add_screen(caller, name=self.cleaned_data["name"])


class RankingsForm(ActionForm[Saved]):
    measures = forms.MultipleChoiceField(
        label=gettext_lazy("Rank by"),
        help_text=gettext_lazy("With none ticked: points, or top rate if most games have no points."),
        choices=[(measure.value, name) for measure, name in MEASURES.items()],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    run = NumberField(label=gettext_lazy("Games in a run"))
    monthly_games = NumberField(label=gettext_lazy("Games needed for the monthly standings"))
    yearly_games = NumberField(label=gettext_lazy("Games needed for the yearly standings"))

    def act(self, caller: Caller) -> Saved:
        return set_public_rankings(caller, **self.cleaned_data)


class SettingsForm(ActionForm[Saved]):
    shows_money = forms.BooleanField(
        label=gettext_lazy("Show money to guests"),
        help_text=gettext_lazy(
            "If off, tablets and phones show only places and points. The books are unchanged."
        ),
        required=False,
    )
    self_check_in = forms.BooleanField(
        label=gettext_lazy("Members with a plan may check themselves in"),
        help_text=gettext_lazy("With tickets or a paid term, in one tap after signing in."),
        required=False,
    )

    def act(self, caller: Caller) -> Saved:
        return set_kiosk_settings(caller, **self.cleaned_data)


@staff_page(Role.MANAGER)
def kiosks(request: StaffRequest) -> HttpResponse:
    settings, every = settings_of(request.house), list(devices.kiosks_of(request.house))
    context = {
        "kiosks": [one for one in every if one.kind != Kiosk.Kind.SCREEN],
        "screens": [one for one in every if one.kind == Kiosk.Kind.SCREEN],
        "settings": settings,
        "measures": [measure_name(one, settings.run) for one in shown_measures(settings)],
    }
    return render(request, "office/kiosks/list.html", context)


@staff_page(Role.MANAGER)
def add(request: StaffRequest) -> HttpResponse:
    return _then_pairing(TabletForm(request), _("Pair a tablet"))


@staff_page(Role.MANAGER)
def add_screen(request: StaffRequest) -> HttpResponse:
    return _then_pairing(ScreenForm(request), _("Pair a wall screen"))


@staff_page(Role.MANAGER)
@require_POST
def renew(request: StaffRequest, kiosk_id: UUID) -> HttpResponse:
    return _then_pairing(
        QuickActionForm(request, lambda caller: devices.renew_pairing(caller, kiosk_id=kiosk_id)),
        _("New pairing code"),
    )


@staff_page(Role.MANAGER)
def revoke(request: StaffRequest, kiosk_id: UUID) -> HttpResponse:
    kiosk = find(devices.kiosks_of(request.house), kiosk_id)
    is_screen = kiosk.kind == Kiosk.Kind.SCREEN
    return form_dialog(
        QuickActionForm(request, lambda caller: devices.revoke_kiosk(caller, kiosk_id=kiosk.id)),
        lambda result: done(
            request, _("The screen is revoked.") if is_screen else _("The tablet is revoked.")
        ),
        title=kiosk.name,
        intro=_("It stops showing anything at once, and becomes an ordinary browser again."),
        submit=_("Revoke the screen") if is_screen else _("Revoke the tablet"),
        is_dangerous=True,
    )


@staff_page(Role.MANAGER)
def edit_settings(request: StaffRequest) -> HttpResponse:
    return saving_dialog(
        SettingsForm(request, initial=dict(vars(settings_of(request.house)))), _("What guests see")
    )


@staff_page(Role.MANAGER)
def public_rankings(request: StaffRequest) -> HttpResponse:
    return saving_dialog(
        RankingsForm(request, initial=dict(vars(settings_of(request.house)))),
        _("Rankings that guests see"),
        _("Tablets and wall screens show these, among the members who agreed to be listed."),
    )


def _origins_for_tablets(request: StaffRequest) -> list[str]:
    """The local name, and an address for a tablet that cannot look it up."""
    site = current_site()
    if site and site.secure_hosts:
        return [site.secure_origin(host) for host in site.secure_hosts[:2]]
    return [f"{request.scheme}://{request.get_host()}"]


def _then_pairing(form: ActionForm[Any], title: str) -> HttpResponse:
    request = form.request

    def show_code(result: Saved) -> HttpResponse:
        kiosk = find(devices.kiosks_of(request.house), result["id"])
        code = devices.pairing_code_of(kiosk)
        path = f"{reverse('kiosk:pair')}?code={code}"
        origins = _origins_for_tablets(request)
        context = {
            "code": code,
            "path": path,
            "ways": [(origin + reverse("kiosk:home"), qr_image(origin + path)) for origin in origins],
            "minutes": devices.PAIRING_TIME.seconds // 60,
        }
        template = "screen_pairing" if kiosk.kind == Kiosk.Kind.SCREEN else "pairing"
        return done(request, next_dialog=show_dialog(request, f"office/kiosks/{template}.html", context))

    return form_dialog(form, show_code, title=title, submit=_("Show the pairing code"))
