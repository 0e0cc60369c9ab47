"""What the house lets its staff do at the till."""

from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.records import one_or_none
from tables.models import House, Role, TillSettings
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved


def till_settings(house: House) -> TillSettings:
    return one_or_none(TillSettings.objects.filter(house=house)) or TillSettings(house=house)


@use_case(
    "set_till_settings",
    pgettext_lazy("audit", "Changed the till's settings"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def set_till_settings(write: Write, *, discount_limit: int, cashless_deposits: bool = False) -> Saved:
    before = till_settings(write.house)
    chosen = {
        "discount_limit": limits.checked_sum(discount_limit, "discount_limit", least=0),
        "cashless_deposits": cashless_deposits,
    }
    write.details = {"before": {name: getattr(before, name) for name in chosen}, "after": chosen}
    TillSettings.objects.update_or_create(house=write.house, defaults=chosen)
    return saved(write.house)
