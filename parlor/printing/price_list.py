"""The context of printing/price_list.html."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from parlor.printing.marks import Marks
from parlor.printing.rate_table import PRICES, rate_table
from parlor.printing.rule_sheet import marked_scores
from parlor.wording.money import money
from parlor.wording.plans import class_names, describe_plan
from parlor.wording.rentals import describe_terms
from rules.profile import Profile
from tables.core.clock import clock_text
from tables.houses.profiles import current_versions, local_name, profile_of
from tables.models import House, Offer
from tables.prices.plans import plans_of
from tables.rentals.tariffs import tariffs_of, terms_of

# A label and its price.
Price = tuple[str, str]


def price_list(house: House) -> dict[str, Any]:
    profiles = [profile_of(version) for version in current_versions(house)]
    parts = {
        pgettext("plan", "Plans"): _plans(house),
        pgettext("print", "Discounts"): [*_free_games(house), *_offers(house)],
        _("Rental tariffs"): _rentals(house),
    }
    marks = [Marks(profile) for profile in profiles if house.features.game_fees or _has_prices(profile)]
    games = [
        {"name": local_name(one.profile), "scores": marked_scores(one), "rates": rate_table(one, PRICES)}
        for one in marks
    ]
    return {
        "games": games,
        "has_marks": any(one.is_used for one in marks),
        "has_fees_ahead": bool(games) and house.fee_timing != House.FeeTiming.AFTER,
        "has_top_fee": any(rate.top_fee for profile in profiles for rate in profile.rates),
        "has_deposit": any(profile.deposit_value(rate) for profile in profiles for rate in profile.rates),
        "parts": [(heading, prices) for heading, prices in parts.items() if prices],
    }


def _has_prices(profile: Profile) -> bool:
    return any(getattr(rate, key) for rate in profile.rates for key in PRICES)


def _plans(house: House) -> list[Price]:
    if not house.features.plans:
        return []
    classes = class_names(house)
    return [
        (
            plan.name,
            "\n".join([*([] if plan.tariff else [money(plan.price)]), *describe_plan(plan, classes)]),
        )
        for plan in plans_of(house).select_related("tariff")
    ]


def _rentals(house: House) -> list[Price]:
    return [(tariff.name, "\n".join(describe_terms(terms_of(tariff)))) for tariff in tariffs_of(house)]


def _free_games(house: House) -> Iterator[Price]:
    if house.first_game == House.FirstGame.NEW_MEMBER:
        yield _("Your first game with us"), _("No game fee")
    elif house.first_game == House.FirstGame.EACH_VISIT:
        yield _("Your first game of the day"), _("No game fee")
    if house.free_after_games:
        terms = _("No game fee")
        if house.free_from is not None and house.free_until is not None:
            hours = {"start": clock_text(house.free_from), "end": clock_text(house.free_until)}
            terms = _("No game fee, if it starts between %(start)s and %(end)s") % hours
        yield _("From game %(number)s of the day") % {"number": house.free_after_games + 1}, terms


def _offers(house: House) -> Iterator[Price]:
    terms = {
        Offer.Kind.FEE_CLASS.value: _("%(discount)s off each game fee"),
        Offer.Kind.COUPON.value: _("%(discount)s off one game fee"),
    }
    if not house.features.game_fees:
        # A class then only chooses a plan's price, which is listed with the plan.
        terms = {Offer.Kind.COUPON.value: _("%(discount)s off a day plan")}
    for offer in Offer.objects.filter(house=house, is_retired=False):
        lines = []
        if offer.kind in terms and offer.discount:
            lines.append(terms[offer.kind] % {"discount": money(offer.discount)})
        if offer.deposit is not None:
            lines.append(_("A deposit of %(sum)s at most") % {"sum": money(offer.deposit)})
        if lines:
            yield offer.name, "\n".join(lines)
