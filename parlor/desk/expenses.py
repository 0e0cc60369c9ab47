"""Paying for something from the drawer."""

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from parlor.desk.drawer import cash_dialog, sum_field_of
from parlor.web.access import StaffRequest, staff_page
from parlor.web.forms import ActionForm
from parlor.wording.books import expense_tax_label
from tables.days.drawer import move_cash
from tables.days.expenses import BuiltIn, categories_of, suppliers_of
from tables.days.opening import business_date
from tables.models.expenses import ExpenseTax
from tables.prices.tax import rates_on
from tables.writing.path import Caller
from tables.writing.results import MoneyMoved

SUPPLIERS_SUGGESTED = 200


class ExpenseForm(ActionForm[MoneyMoved]):
    sum_field = "amount"
    amount = sum_field_of(gettext_lazy("Amount"))
    category = forms.ChoiceField(
        label=gettext_lazy("Category"), initial=BuiltIn.OTHER, widget=forms.RadioSelect
    )
    tax = forms.ChoiceField(
        label=pgettext_lazy("expense", "Tax rate"), required=False, widget=forms.RadioSelect
    )
    supplier = forms.CharField(
        label=gettext_lazy("Supplier (optional)"),
        required=False,
        widget=forms.TextInput({"list": "suppliers"}),
    )
    reason = forms.CharField(label=gettext_lazy("What for?"))

    def __init__(self, request: StaffRequest) -> None:
        super().__init__(request)
        shown = [one for one in categories_of(self.house).values() if not one.is_hidden]
        self.usual_taxes = {one.key: one.tax for one in shown}
        self.suppliers = suppliers_of(self.house).values_list("name", flat=True)[:SUPPLIERS_SUGGESTED]
        self.set_choices("category", [(one.key, one.name) for one in shown])
        rates = rates_on(self.house, business_date(self.house))
        if not rates.standard:
            del self.fields["tax"]
            return
        self.fields["tax"].initial = self.usual_taxes[BuiltIn.OTHER]
        self.set_choices(
            "tax",
            [
                (ExpenseTax.STANDARD, expense_tax_label(rates.standard)),
                (ExpenseTax.REDUCED, expense_tax_label(rates.reduced, is_reduced=True)),
                (ExpenseTax.NONE, expense_tax_label(0)),
            ],
        )

    def act(self, caller: Caller) -> MoneyMoved:
        given = self.cleaned_data
        tax = given.get("tax") or self.usual_taxes[given["category"]]
        return move_cash(caller, **{**given, "amount": -given["amount"], "tax": tax})


@staff_page()
def pay_out(request: StaffRequest) -> HttpResponse:
    return cash_dialog(ExpenseForm(request), _("Paid out"), "desk/expense.html")
