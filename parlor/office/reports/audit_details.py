"""What an audit line changed, in words."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from parlor.office.reports.accounting import heading_label
from parlor.office.reports.listings import cell_text
from parlor.office.rules.changes import describe_changes
from parlor.wording import staffing
from parlor.wording.features import FEATURE_WORDS
from parlor.wording.money import money
from parlor.wording.rankings import MEASURES
from tables.core.clock import clock_text
from tables.core.features import HouseKind
from tables.core.kinds import Discount
from tables.days.blind import set_count_settings
from tables.houses.profiles import local_name, profile_of, token_names
from tables.models import (
    AuditLine,
    CountSettings,
    House,
    MenuItem,
    Offer,
    Pairing,
    ReceiptSettings,
    Role,
    RuleVersion,
)
from tables.models.expenses import ExpenseTax
from tables.reports.accounting import name_accounts
from tables.reports.audit import names_of
from tables.reports.tax_methods import TaxMethod
from tables.setup.rule_sets import add_rule_set, retire_rule_set, revise_rule_set

RULE_ACTIONS = (add_rule_set.action, revise_rule_set.action, retire_rule_set.action)
RULE_CHANGES_SHOWN = 6
DETAILS = {
    **{f"features.{name}": words.name for name, words in FEATURE_WORDS.items()},
    "house_kind": gettext_lazy("Kind of shop"),
    **staffing.AUDIT_DETAILS,
    "name": pgettext_lazy("audit detail", "Name"),
    "role": pgettext_lazy("audit", "Role"),
    "username": pgettext_lazy("audit", "Sign-in name"),
    "staff": gettext_lazy("Staff"),
    "time_zone": pgettext_lazy("audit", "Time zone"),
    "position": pgettext_lazy("audit", "Position"),
    "is_active": pgettext_lazy("audit", "Employed"),
    "is_named_operator": pgettext_lazy("audit", "Named"),
    "is_retired": pgettext_lazy("audit", "Retired"),
    "in_service": pgettext_lazy("audit", "In use"),
    "added": pgettext_lazy("audit", "Added"),
    "removed": pgettext_lazy("audit", "Removed"),
    "kept": gettext_lazy("Kept for guests"),
    "owed": gettext_lazy("Guests' debts"),
    "kind": pgettext_lazy("entry", "Kind"),
    "discount": gettext_lazy("Discount"),
    "price": pgettext_lazy("audit", "Price"),
    "minutes": pgettext_lazy("report", "Minutes"),
    "blind": gettext_lazy("Blind counts"),
    "large_payout": gettext_lazy("Largest payout without a question, for those who count blind"),
    "tolerance": gettext_lazy("Largest difference without an approval"),
    "shows_money": gettext_lazy("Show money to guests"),
    "public_address": gettext_lazy("Public address"),
    "opens_desk": gettext_lazy("Open the front desk"),
    "opens_kiosk": gettext_lazy("Open guests' tablets"),
    "opens_api": gettext_lazy("Open the API"),
    "publishes_seats": gettext_lazy("Publish the seats page"),
    "takes_requests": gettext_lazy("Take requests for bookings"),
    "has_second_factor": gettext_lazy("Two-step sign-in"),
    "by_recovery_code": gettext_lazy("Recovery codes"),
    **{f"by_{measure}": name for measure, name in MEASURES.items()},
    "run": gettext_lazy("Games in a run"),
    "monthly_games": gettext_lazy("Games needed for the monthly standings"),
    "yearly_games": gettext_lazy("Games needed for the yearly standings"),
    "starts_on": pgettext_lazy("dates", "From"),
    "standard": gettext_lazy("Standard rate"),
    "reduced": gettext_lazy("Reduced rate"),
    "per_hour": pgettext_lazy("audit", "Price for an hour"),
    "unit_minutes": pgettext_lazy("audit", "Billing unit in minutes"),
    "cap": pgettext_lazy("audit", "Most charged"),
    "first_game": gettext_lazy("A guest's first game"),
    "free_after_games": gettext_lazy("Free after this many games in a day"),
    "free_from": gettext_lazy("Free games from"),
    "free_until": gettext_lazy("Free games until"),
    "fee_timing": gettext_lazy("Game fees are taken"),
    "deposit": gettext_lazy("Deposit"),
    "credit_limit": gettext_lazy("Credit limit for each person"),
    "crew_pay_fees": gettext_lazy("Crew pay game fees"),
    "crew_get_gifts": gettext_lazy("Crew receive yakuman gifts"),
    "crew_rebate": gettext_lazy("Crew's fee rebate for each game"),
    "dealer_rotates": gettext_lazy("The first dealer moves on by one seat each game"),
    "issuer": pgettext_lazy("audit detail", "Issuer"),
    "registration": pgettext_lazy("audit detail", "Registration number"),
    "contact": pgettext_lazy("audit detail", "Contact"),
    "footer": pgettext_lazy("audit detail", "Footer"),
    "paper": pgettext_lazy("audit detail", "Paper"),
    "tax": pgettext_lazy("audit detail", "Tax rate"),
    "number": pgettext_lazy("audit detail", "Receipt number"),
    "prints": pgettext_lazy("audit detail", "Times printed"),
    "paused": pgettext_lazy("audit detail", "Paused"),
    "started_at": pgettext_lazy("audit detail", "Start"),
    "ended_at": pgettext_lazy("audit detail", "End"),
    "joined_at": pgettext_lazy("audit detail", "Joined"),
    "left_at": pgettext_lazy("audit detail", "Left"),
    "count": pgettext_lazy("audit detail", "Number"),
    "price_class": pgettext_lazy("audit detail", "Price class"),
    "other": pgettext_lazy("audit detail", "With"),
    "wish": pgettext_lazy("audit detail", "Wish"),
    "from": pgettext_lazy("audit detail", "Moved from"),
    "to": pgettext_lazy("audit detail", "Handed to"),
    "takes_result": pgettext_lazy("audit detail", "Takes the result"),
    "takes_fee": pgettext_lazy("audit detail", "Takes the fee"),
    "per": pgettext_lazy("audit detail", "Charged for each"),
    "minimum": pgettext_lazy("audit detail", "Least charged"),
    "grace_minutes": pgettext_lazy("audit detail", "Minutes of grace"),
    "stamps": gettext_lazy("Stamps for a coupon"),
    "renews": gettext_lazy("Dues fall due again when it ends"),
    "self_check_in": gettext_lazy("Members with a plan may check themselves in"),
    "amount": gettext_lazy("Amount"),
    "total": gettext_lazy("Total"),
    "table": gettext_lazy("Table"),
    "crew": gettext_lazy("Staff"),
    "group": pgettext_lazy("menu", "Category"),
    "is_open_price": pgettext_lazy("menu", "Open price"),
    "account": gettext_lazy("Account name"),
    "is_hidden": gettext_lazy("Hidden at the desk"),
    "tax_method": gettext_lazy("Tax method"),
    "first_month": gettext_lazy("First month of the fiscal year"),
    "on_hand": pgettext_lazy("goods", "In stock"),
    "low_at": gettext_lazy("Warn at this many or fewer"),
    "weekday": gettext_lazy("A weekday"),
    "weekend": gettext_lazy("A Saturday, Sunday or holiday"),
    "month": gettext_lazy("A whole month"),
}
CHOICES = {
    "punch": staffing.PUNCHES,
    "week_starts": {str(number): name for number, name in WEEKDAYS.items()},
    "house_kind": dict(HouseKind.choices),
    "blind": dict(CountSettings.Blind.choices),
    "paper": dict(ReceiptSettings.Paper.choices),
    "tax": {**dict(ExpenseTax.choices), **dict(MenuItem.Tax.choices)},
    "tax_method": dict(TaxMethod.choices),
    "wish": dict(Pairing.Wish.choices),
    "per": {"table": gettext_lazy("Table"), "person": pgettext_lazy("audit detail", "Person")},
    "role": dict(Role.choices),
    "fee_timing": dict(House.FeeTiming.choices),
    "first_game": dict(House.FirstGame.choices),
    "kind": {**dict(Offer.Kind.choices), "pass": Discount.PASS.label},
}
SUMS = {
    *("kept", "owed", "discount", "price", "per_hour", "cap", "minimum", "credit_limit", "crew_rebate"),
    *("amount", "total", "weekday", "weekend", "month", "tolerance", "large_payout", "discount_limit"),
    "deposit",
}
# Details that are stored only for undo.
UNSHOWN = {"floor", "undid", "order", "entry", "entries", "seats", "rentals"}


class Details:
    """Describes the details of these audit lines, in a fixed number of queries."""

    def __init__(self, house: House, lines: Sequence[AuditLine]) -> None:
        self.house, self.tokens = house, token_names(house)
        self.names = names_of(house, [_as_id(value) for line in lines for value in line.details.values()])
        subjects = {line.subject for line in lines if line.action in RULE_ACTIONS}
        versions = RuleVersion.objects.filter(house=house, rule_set__in=subjects)
        self.versions = list(versions.defer("text").order_by("number"))

    def rules_name(self, line: AuditLine) -> str:
        versions = self._versions_up_to(line)
        return local_name(profile_of(versions[-1])) if versions else ""

    def of(self, line: AuditLine) -> Iterator[str]:
        if line.action == revise_rule_set.action:
            yield from self._rule_changes(line)
        for key, values in _changes(line.details):
            yield f"{self._label(line, key)}: " + " → ".join(self._value(key, value) for value in values)

    def _versions_up_to(self, line: AuditLine) -> list[UUID]:
        """The rule set's versions up to the one that this line saved, or all if it saved none."""
        own = [one for one in self.versions if one.rule_set_id == line.subject]
        saved = max((one.number for one in own if one.created_at == line.at), default=len(own))
        return [one.id for one in own[:saved]]

    def _rule_changes(self, line: AuditLine) -> Iterator[str]:
        changes = describe_changes(*map(profile_of, self._versions_up_to(line)[-2:]))
        for change in changes[:RULE_CHANGES_SHOWN]:
            yield f"{change.subject}: {change.before} → {change.after}"
        if more := len(changes[RULE_CHANGES_SHOWN:]):
            yield _("Further changes: %(count)s") % {"count": more}

    def _label(self, line: AuditLine, key: str) -> str:
        if line.action == name_accounts.action:
            return heading_label(self.house, key)
        if line.action == set_count_settings.action and key in self.tokens:
            return _("Low-stock level of %(token)s") % {"token": self.tokens[key]}
        return str(DETAILS.get(key, key.replace("_", " ")))

    def _value(self, key: str, value: object) -> str:
        if isinstance(value, bool):
            return pgettext("audit", "Yes") if value else pgettext("audit", "No")
        if id := _as_id(value):
            return self.names.get(id, "–")
        if key in SUMS and isinstance(value, int):
            return money(value)
        if key in ("free_from", "free_until") and isinstance(value, int):
            return clock_text(value)
        if key.endswith("_at") and isinstance(value, str):
            value = datetime.fromisoformat(value)
        return cell_text(CHOICES.get(key, {}).get(str(value), value)) or "–"


def _changes(details: dict[str, Any]) -> Iterator[tuple[str, list[object]]]:
    """Each detail with its value, or with its old and new values if it changed."""
    if details.keys() == {"before", "after"}:
        details = {"": [details["before"], details["after"]]}
    for key, value in details.items():
        values = value if isinstance(value, list) and len(value) == 2 else [value]
        if key in UNSHOWN or values[0] == (values[1] if len(values) == 2 else None):
            continue
        if all(isinstance(one, dict) for one in values):
            inner = {name: [one.get(name) for one in values] for name in {**values[0], **values[-1]}}
            yield from _changes({name: own if len(own) == 2 else own[0] for name, own in inner.items()})
        elif not any(isinstance(one, list | dict) for one in values):
            yield key, values


def _as_id(value: object) -> UUID | None:
    with suppress(ValueError):
        return UUID(str(value))
    return None
