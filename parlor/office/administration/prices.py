"""Discounts, credit and the terms for crew."""

from collections.abc import Mapping
from dataclasses import fields
from uuid import UUID

from django import forms
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ledger.accounts import face_values
from parlor.office.administration.actions import ButtonForm, saving_dialog, saving_page
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import ClockField, MoneyField, NumberField
from parlor.web.forms import ActionForm
from tables.core.clock import clock_text
from tables.core.records import find
from tables.models import House, Offer, Role
from tables.prices.deposits import set_class_deposit
from tables.prices.offers import add_offer, retire_offer
from tables.prices.policies import Policies, set_policies
from tables.writing.path import Caller
from tables.writing.results import Saved

_HOURS = ("free_from", "free_until")
_ABOUT = {
    Offer.Kind.FEE_CLASS: gettext_lazy("Set on a member, such as a student. Lowers the fee of every game."),
    Offer.Kind.COUPON: gettext_lazy("Taken at the desk. Lowers the fee of one game."),
}


_ABOUT_WITHOUT_FEES = {
    Offer.Kind.FEE_CLASS: gettext_lazy("Set on a member, such as a student. A plan can have a price for it."),
    Offer.Kind.COUPON: gettext_lazy(
        "Taken at the desk, or earned with stamps. Lowers the price of a day plan."
    ),
}


def _about(house: House) -> Mapping[Offer.Kind, object]:
    return _ABOUT if house.features.game_fees else _ABOUT_WITHOUT_FEES


class PoliciesForm(ActionForm[Saved]):
    fee_timing = forms.ChoiceField(
        label=gettext_lazy("Game fees are taken"),
        choices=House.FeeTiming.choices,
        widget=forms.RadioSelect,
        required=False,
    )
    first_game = forms.ChoiceField(
        label=gettext_lazy("A guest's first game"), choices=House.FirstGame.choices, widget=forms.RadioSelect
    )
    free_after_games = NumberField(
        label=gettext_lazy("Free after this many games in a day"),
        required=False,
        help_text=gettext_lazy("With 10, the eleventh and later games are free. Leave it empty for none."),
    )
    free_from = ClockField(label=gettext_lazy("Free games from"), required=False)
    free_until = ClockField(label=gettext_lazy("Free games until"), required=False)
    credit_limit = MoneyField(
        label=gettext_lazy("Credit limit for each person"),
        help_text=gettext_lazy("A larger debt needs a manager's approval."),
    )
    crew_pay_fees = forms.BooleanField(label=gettext_lazy("Crew pay game fees"), required=False)
    crew_get_gifts = forms.BooleanField(label=gettext_lazy("Crew receive yakuman gifts"), required=False)
    crew_rebate = MoneyField(label=gettext_lazy("Crew's fee rebate for each game"))
    dealer_rotates = forms.BooleanField(
        label=gettext_lazy("The first dealer moves on by one seat each game"), required=False
    )

    def __init__(self, request: StaffRequest) -> None:
        policies = {field.name: getattr(request.house, field.name) for field in fields(Policies)}
        self.policies = policies
        hours = {name: clock_text(policies[name]) for name in _HOURS if policies[name] is not None}
        super().__init__(request, initial={**policies, **hours})
        self.group_titles = dict.fromkeys(
            _HOURS, _("Only for games that start within these hours (optional)")
        )
        features = self.house.features
        shown = {
            **dict.fromkeys(("fee_timing", "first_game", "free_after_games", *_HOURS), features.game_fees),
            **dict.fromkeys(("crew_pay_fees", "crew_rebate"), features.crew and features.game_fees),
            "credit_limit": features.deposits,
            "crew_get_gifts": features.crew and features.stakes,
            "dealer_rotates": features.games,
        }
        in_tokens = House.FeeTiming.AHEAD_IN_TOKENS
        if not (face_values(self.house.book_id) or self.house.fee_timing == in_tokens):
            self.set_choices(
                "fee_timing", [(one, str(one.label)) for one in House.FeeTiming if one != in_tokens]
            )
        self.fields = {name: field for name, field in self.fields.items() if shown[name]}

    def act(self, caller: Caller) -> Saved:
        typed = {name: value for name, value in self.cleaned_data.items() if value != ""}
        return set_policies(caller, policies=Policies(**{**self.policies, **typed}))


class DepositForm(ActionForm[Saved]):
    deposit = MoneyField(
        label=gettext_lazy("Deposit"),
        required=False,
        autofocus=True,
        help_text=gettext_lazy("Used where a rate asks for more. Leave it empty for each rate's own."),
    )

    def __init__(self, request: StaffRequest, fee_class: Offer) -> None:
        super().__init__(request, initial={"deposit": fee_class.deposit})
        self.fee_class = fee_class
        title = _("Tokens handed over, with coins for the rest. If left empty, as many as it buys.")
        self.add_token_fields("tokens", face_values(self.house.book_id), title, fee_class.kit)

    def act(self, caller: Caller) -> Saved:
        deposit, tokens = self.cleaned_data["deposit"], self.tokens("tokens")
        return set_class_deposit(caller, offer_id=self.fee_class.id, deposit=deposit, tokens=tokens)


class OfferForm(ActionForm[Saved]):
    name = forms.CharField(
        label=gettext_lazy("Name on the desk's buttons"), widget=forms.TextInput({"autofocus": True})
    )

    def __init__(self, request: StaffRequest, kind: str) -> None:
        super().__init__(request)
        self.kind = kind
        if self.house.features.game_fees:
            self.fields["discount"] = MoneyField(label=_("Amount off the game fee"))
        elif kind == Offer.Kind.COUPON:
            self.fields["discount"] = MoneyField(label=_("Amount off"))

    def act(self, caller: Caller) -> Saved:
        return add_offer(caller, kind=self.kind, **self.cleaned_data)


@staff_page(Role.MANAGER)
def prices(request: StaffRequest) -> HttpResponse:
    offers = Offer.objects.filter(house=request.house, is_retired=False)
    kinds = [
        (kind.value, kind.label, about, [offer for offer in offers if offer.kind == kind])
        for kind, about in _about(request.house).items()
    ]
    return saving_page(PoliciesForm(request), "office/administration/prices.html", kinds=kinds)


@staff_page(Role.MANAGER)
def add(request: StaffRequest, kind: str) -> HttpResponse:
    if kind not in _ABOUT:
        raise Http404
    return saving_dialog(
        OfferForm(request, kind), str(Offer.Kind(kind).label), intro=_about(request.house)[Offer.Kind(kind)]
    )


@staff_page(Role.MANAGER)
def deposit(request: StaffRequest, offer_id: UUID) -> HttpResponse:
    offer = find(Offer.objects.filter(house=request.house), offer_id)
    intro = _("Guests who are already here keep the deposit that they paid.")
    return saving_dialog(DepositForm(request, offer), f"{offer.name} · {_('Deposit')}", intro=intro)


@staff_page(Role.MANAGER)
def retire(request: StaffRequest, offer_id: UUID) -> HttpResponse:
    offer = find(Offer.objects.filter(house=request.house), offer_id)
    return saving_dialog(
        ButtonForm(request, retire_offer, offer_id=offer.id),
        offer.name,
        intro=_("It is no longer offered. Games in play, and what guests already hold, keep their terms."),
        submit=_("Stop offering"),
        is_dangerous=True,
    )
