"""Every price on one page, and the dialog that changes a game fee."""

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from parlor.office.administration.actions import saving_dialog
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import MoneyField
from parlor.web.forms import ActionForm
from parlor.wording.plans import class_names, describe_plan
from parlor.wording.rentals import describe_terms
from rules.tariffs.ceiling import game_excess_of
from tables.core import clock
from tables.core.records import no_such_record
from tables.houses.profiles import HouseRate, house_rates
from tables.models import Offer, Role, RuleVersion
from tables.prices.plans import plans_of
from tables.prices.tax import rates_on
from tables.rentals.tariffs import tariffs_of, terms_of
from tables.sales.menu import menu_of
from tables.setup.fees import rules_with_fees
from tables.setup.rule_sets import revise_rule_set
from tables.writing.path import Caller
from tables.writing.results import Saved


class FeeForm(ActionForm[Saved]):
    game_fee = MoneyField(label=gettext_lazy("Game fee for each player"), autofocus=True)
    top_fee = MoneyField(label=gettext_lazy("Top fee, which the winner pays the house"), required=False)

    def __init__(self, request: StaffRequest, rate: HouseRate) -> None:
        super().__init__(request, initial={"game_fee": rate.rate.game_fee, "top_fee": rate.rate.top_fee})
        self.rate = rate
        if not (self.house.features.stakes or rate.rate.top_fee):
            del self.fields["top_fee"]

    def act(self, caller: Caller) -> Saved:
        version = RuleVersion.objects.get(pk=self.rate.version_id)
        fees = {key: fee or 0 for key, fee in self.cleaned_data.items()}
        if all(fee == self.initial[key] for key, fee in fees.items()):
            return {"id": str(version.rule_set_id)}
        text = rules_with_fees(self.rate.profile, self.rate.id, fees)
        return revise_rule_set(caller, rule_set_id=version.rule_set_id, text=text, based_on=version.number)


@staff_page(Role.MANAGER)
def price_list(request: StaffRequest) -> HttpResponse:
    house = request.house
    rates = list(house_rates(house).values())
    has_fees = house.features.game_fees or any(one.rate.game_fee or one.rate.top_fee for one in rates)
    plans, classes = plans_of(house).select_related("tariff"), class_names(house)
    tax_rate = rates_on(house, timezone.localdate(clock.now())).standard
    excesses = [(one, game_excess_of(one.profile, one.rate, tax_rate)) for one in rates]
    context = {
        "excesses": [(one, excess) for one, excess in excesses if excess],
        "rates": rates if has_fees else [],
        "plans": [(one, " · ".join(describe_plan(one, classes))) for one in plans],
        "tariffs": [(one, "\n".join(describe_terms(terms_of(one)))) for one in tariffs_of(house)],
        "menu": menu_of(house),
        "offers": Offer.objects.filter(house=house, is_retired=False),
    }
    return render(request, "office/administration/price_list.html", context)


@staff_page(Role.MANAGER)
def fee(request: StaffRequest, rate_id: str) -> HttpResponse:
    if not (rate := house_rates(request.house).get(rate_id)):
        raise no_such_record()
    intro = _("This saves a new version of the rules. Games in play keep the fee they began with.")
    return saving_dialog(FeeForm(request, rate), rate.name, intro=intro)
