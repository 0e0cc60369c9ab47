"""Selling, renewing, printing and refunding ticket books and terms, and the list of unpaid dues."""

import datetime
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.http import require_POST

from ledger.posting import Line
from parlor.desk.counter import CounterForm, told
from parlor.desk.dialogs import done, form_dialog, show_dialog
from parlor.desk.plans.choice import PlanButton
from parlor.desk.quick_actions import quick_action
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import TypedDateField
from parlor.wording.money import money
from parlor.wording.plans import ICONS, describe_hours
from tables.core.records import find
from tables.days.opening import business_date, current_day
from tables.members.search import members_of
from tables.models import Holding, Member, Plan
from tables.plans.dues import NOTICE, set_renewal, unpaid_dues
from tables.plans.holdings import SoldPlan, holdings_of, refund_holding, refundable, sell_plan
from tables.prices.plans import plans_of, price_for
from tables.sales.issuer import receipt_settings
from tables.sales.refunds import Refund
from tables.writing.path import Caller

MOST_USES_SHOWN = 40


class SellForm(CounterForm[SoldPlan]):
    preview_template = "desk/plans/sale_preview.html"
    plan = forms.ChoiceField(label=pgettext_lazy("plan", "Plan"))
    starts_on = TypedDateField(
        label=gettext_lazy("First day of a term"),
        help_text=gettext_lazy("If left empty, it follows on from their last term, or begins today."),
        required=False,
    )

    def __init__(self, request: StaffRequest, member: Member) -> None:
        super().__init__(request)
        self.member, date = member, business_date(request.house)
        self.plans = {str(plan.id): plan for plan in plans_of(self.house) if plan.is_held}
        self.plan_buttons = [
            PlanButton(key, plan.name, money(price_for(plan, member, date)), ICONS[plan.kind])
            for key, plan in self.plans.items()
        ]
        self.set_choices("plan", [(one.value, one.name) for one in self.plan_buttons])
        self.initial["plan"] = next(iter(self.plans), "")
        self.has_terms = any(plan.kind == Plan.Kind.TERM for plan in self.plans.values())

    def basis(self) -> object:
        """What they hold is part of it, so that two terminals do not both renew one term."""
        held = Holding.objects.filter(member=self.member).order_by("number").values_list("id", flat=True)
        return [self.plan_buttons, list(held)]

    def lacking(self) -> str:
        return "" if self.so_far("plan") else _("Choose a plan.")

    def beside(self, answer: SoldPlan, lines: list[Line]) -> dict[str, Any]:
        dates = {name: datetime.date.fromisoformat(answer[name]) for name in ("starts_on", "ends_on")}
        return {"answer": answer, **dates}

    def act(self, caller: Caller) -> SoldPlan:
        plan = self.plans[self.so_far("plan")]
        starts_on = self.so_far("starts_on") if plan.kind == Plan.Kind.TERM else None
        return sell_plan(caller, member_id=self.member.id, plan_id=plan.id, starts_on=starts_on)


class RefundForm(CounterForm[Refund]):
    reason = forms.CharField(label=gettext_lazy("Reason"), widget=forms.TextInput({"autofocus": True}))

    def __init__(self, request: StaffRequest, holding: Holding) -> None:
        super().__init__(request)
        self.holding, self.amount = holding, refundable(holding)
        self.is_too_late = not self.amount

    def basis(self) -> object:
        return self.amount

    def act(self, caller: Caller) -> Refund:
        # A preview comes before the reason is typed.
        return refund_holding(caller, holding_id=self.holding.id, reason=self.so_far("reason") or "-")


@staff_page()
def sell(request: StaffRequest, member: UUID) -> HttpResponse:
    buyer = find(members_of(request.house), member)

    def take_payment(sold: SoldPlan) -> HttpResponse:
        return redirect("sales:pay", sold["tab"]) if sold["total"] else redirect("plans:holding", sold["id"])

    return form_dialog(SellForm(request, buyer), take_payment, "desk/plans/sell.html", member=buyer)


@staff_page()
def holding_dialog(request: StaffRequest, holding: UUID) -> HttpResponse:
    held = find(holdings_of(request.house), holding)
    uses = held.admissions.filter(is_cancelled=False, follows=None).select_related("visit__day")
    context = {
        "holding": held,
        "refundable": refundable(held),
        "has_ended": held.ends_on < business_date(request.house),
        "uses": uses.order_by("-entry__number")[:MOST_USES_SHOWN],
    }
    return show_dialog(request, "desk/plans/holding.html", context)


@staff_page()
def printout(request: StaffRequest, holding: UUID) -> HttpResponse:
    held = find(holdings_of(request.house).filter(state=Holding.State.ACTIVE), holding)
    context = {
        "holding": held,
        "hours": describe_hours(held.plan),
        "issuer": receipt_settings(request.house),
        "tickets": [(number + 1, number < held.uses - held.left) for number in range(held.uses)],
        "day": current_day(request.house),
    }
    return render(request, "desk/plans/printout.html", context)


@staff_page()
def refund(request: StaffRequest, holding: UUID) -> HttpResponse:
    held = find(holdings_of(request.house), holding)
    form = RefundForm(request, held)
    return form_dialog(
        form,
        lambda result: done(request, told(request.house, held.member.name, result)),
        title=f"{held.member.name} · {held.name}",
        intro=_("This ends it. To give back a smaller sum, refund from its bill."),
        submit=_("Refund %(amount)s") % {"amount": money(form.amount)},
        is_dangerous=True,
    )


@staff_page()
@require_POST
def renewal(request: StaffRequest, holding: UUID, renews: bool) -> HttpResponse:
    message = _("Dues will be asked for again.") if renews else _("No more dues will be asked for.")
    return quick_action(
        request, lambda caller: set_renewal(caller, holding_id=holding, renews=renews), message
    )


@staff_page()
def dues(request: StaffRequest) -> HttpResponse:
    date = business_date(request.house)
    every = unpaid_dues(request.house, date, ahead=NOTICE)
    unpaid = [due for due in every if due.is_billed or due.due_on <= date]
    context = {
        "unpaid": unpaid,
        "coming": [due for due in every if not due.is_billed and due.due_on > date],
        "total": sum(due.amount for due in unpaid),
        "day": current_day(request.house),
    }
    return render(request, "desk/plans/dues.html", context)
