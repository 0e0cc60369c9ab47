"""The cashless methods, the receipts' issuer and the tax rates."""

from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from parlor.office.administration.actions import ButtonForm, saving_dialog, saving_page
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import NumberField, TypedDateField
from parlor.web.forms import ActionForm
from tables.core import clock
from tables.core.records import find
from tables.days.opening import current_day
from tables.models import ReceiptSettings, Role, TaxRates
from tables.prices import tax
from tables.prices.tax import ChangedTaxRates
from tables.sales import menu
from tables.sales.issuer import (
    ChosenReceiptSettings,
    receipt_settings,
    registration_warning,
    set_receipt_settings,
)
from tables.writing.path import Caller
from tables.writing.results import Saved


class MethodForm(ActionForm[Saved]):
    name = forms.CharField(
        label=gettext_lazy("Name on the desk's buttons"), widget=forms.TextInput({"autofocus": True})
    )
    method_id: UUID | None = None

    def act(self, caller: Caller) -> Saved:
        return menu.save_cashless_method(caller, method_id=self.method_id, **self.cleaned_data)


class IssuerForm(ActionForm[ChosenReceiptSettings]):
    issuer = forms.CharField(
        label=gettext_lazy("Issuer"), help_text=gettext_lazy("If empty, the house's name."), required=False
    )
    registration = forms.CharField(
        label=gettext_lazy("Registration number"),
        help_text=gettext_lazy("T and 13 digits. Leave it empty if the business is not registered."),
        required=False,
    )
    contact = forms.CharField(
        label=gettext_lazy("Address and telephone"), required=False, widget=forms.Textarea({"rows": 2})
    )
    footer = forms.CharField(
        label=gettext_lazy("Closing words"), required=False, widget=forms.Textarea({"rows": 2})
    )
    paper = forms.ChoiceField(
        label=pgettext_lazy("receipt", "Paper"),
        choices=ReceiptSettings.Paper.choices,
        widget=forms.RadioSelect,
    )

    def act(self, caller: Caller) -> ChosenReceiptSettings:
        return set_receipt_settings(caller, **self.cleaned_data)


class TaxForm(ActionForm[ChangedTaxRates]):
    starts_on = TypedDateField(label=gettext_lazy("From the business day of"))
    standard = NumberField(label=gettext_lazy("Standard rate, in percent"))
    reduced = NumberField(label=gettext_lazy("Reduced rate, in percent"))

    def act(self, caller: Caller) -> ChangedTaxRates:
        return tax.set_tax_rates(caller, **self.cleaned_data)


@staff_page(Role.MANAGER)
def methods_page(request: StaffRequest) -> HttpResponse:
    return render(request, "office/menu/methods.html", {"methods": menu.methods_of(request.house)})


@staff_page(Role.MANAGER)
def method(request: StaffRequest, method_id: UUID | None = None) -> HttpResponse:
    name = find(menu.methods_of(request.house), method_id).name if method_id else ""
    form = MethodForm(request, initial={"name": name})
    form.method_id = method_id
    return saving_dialog(form, name or _("Add a cashless method"))


@staff_page(Role.MANAGER)
def retire_method(request: StaffRequest, method_id: UUID) -> HttpResponse:
    name = find(menu.methods_of(request.house), method_id).name
    return retire_dialog(ButtonForm(request, menu.retire_cashless_method, method_id=method_id), name)


def retire_dialog(form: ButtonForm, name: str) -> HttpResponse:
    intro = _("The desk no longer offers it. Past sales keep its name.")
    return saving_dialog(form, name, intro=intro, submit=_("Stop offering"), is_dangerous=True)


@staff_page(Role.MANAGER)
def receipts_page(request: StaffRequest) -> HttpResponse:
    today = current_day(request.house).date or timezone.localdate(clock.now())
    settings = receipt_settings(request.house)
    form = IssuerForm(request, initial=vars(settings))
    if warning := registration_warning(settings.registration):
        form.fields["registration"].help_text = warning
    return saving_page(
        form,
        "office/menu/receipts.html",
        today=today,
        rates=tax.rates_on(request.house, today),
        changes=TaxRates.objects.filter(house=request.house).order_by("-starts_on"),
    )


@staff_page(Role.MANAGER)
def change_rates(request: StaffRequest) -> HttpResponse:
    rates = tax.rates_on(request.house, timezone.localdate(clock.now()))
    return saving_dialog(
        TaxForm(request, initial={"standard": rates.standard, "reduced": rates.reduced}),
        _("Change the tax rates"),
        intro=_("Prices include tax, so they stay as they are. What is already sold keeps its rate."),
    )


@staff_page(Role.MANAGER)
def withdraw_rates(request: StaffRequest, rates_id: UUID) -> HttpResponse:
    change = find(TaxRates.objects.filter(house=request.house), rates_id)
    return saving_dialog(
        ButtonForm(request, tax.withdraw_tax_rates, rates_id=rates_id),
        f"{change.starts_on:%Y/%m/%d}",
        intro=_("The tax rates will not change on this date."),
        submit=_("Withdraw this change"),
        is_dangerous=True,
    )
