"""Settling what a member or crew member keeps with the house, or owes it, outside a checkout."""

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from parlor.access import StaffRequest, staff_page
from parlor.fields import NumberField
from parlor.forms import ActionForm
from parlor.sheets import done, form_sheet
from parlor.templatetags.figures import magnitude
from tables.members.credit import kept_for, settle_account, write_off_debt
from tables.members.search import members_of
from tables.models import Member, Staff
from tables.records import find
from tables.writing.path import Answer, Caller


class AccountForm(ActionForm):
    action = forms.ChoiceField(
        label=gettext_lazy("What happens?"),
        widget=forms.RadioSelect,
        choices=[
            ("take", gettext_lazy("They pay the house")),
            ("pay", gettext_lazy("The house pays them")),
            ("write_off", gettext_lazy("Write the debt off")),
        ],
    )
    amount = NumberField(label=gettext_lazy("Amount"))
    reason = forms.CharField(label=gettext_lazy("Reason, if written off"), required=False)

    def __init__(self, request: StaffRequest, person: Member | Staff, kept: int) -> None:
        super().__init__(
            request, initial={"action": "pay" if kept > 0 else "take", "amount": abs(kept) or None}
        )
        self.person = person

    def act(self, caller: Caller) -> Answer:
        action, amount = self.cleaned_data["action"], self.cleaned_data["amount"]
        if action == "write_off":
            return write_off_debt(
                caller, person_id=self.person.id, amount=amount, reason=self.cleaned_data["reason"]
            )
        return settle_account(
            caller, person_id=self.person.id, amount=amount if action == "take" else -amount
        )


@staff_page()
def account(request: StaffRequest, person: str) -> HttpResponse:
    holder = members_of(request.house).filter(pk=person).first() or find(
        Staff.objects.filter(house=request.house), person
    )
    kept = kept_for(request.house, holder.account)
    intro = _("They owe %(amount)s.") if kept < 0 else _("The house keeps %(amount)s for them.")
    return form_sheet(
        AccountForm(request, holder, kept),
        lambda answer: done(request, _("%(name)s: recorded.") % {"name": holder.name}),
        title=holder.name,
        intro=intro % {"amount": magnitude(kept)},
        submit=_("Record"),
    )
