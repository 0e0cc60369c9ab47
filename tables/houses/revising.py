"""Saving and retiring a profile while the house is running."""

from django.utils.translation import gettext as _

from tables.errors import Conflict
from tables.houses.ended_rates import clear_ended_rates
from tables.houses.models import Role, RuleSet
from tables.houses.profiles import current_versions, house_rates
from tables.houses.rule_sets import revise_rule_set as _revise
from tables.records import Id, find
from tables.writing.path import Answer, Write, use_case


@use_case(Role.MANAGER)
def revise_rule_set(
    write: Write, *, rule_set_id: Id, text: str, based_on: int | None = None, confirm: bool = False
) -> Answer:
    """`based_on` is the number of the version that was edited; it must still be the current one."""
    rule_set = _in_use(write, rule_set_id)
    if rule_set.current and based_on not in (None, rule_set.current.number):
        message = _("%(name)s saved these rules while you were editing them.")
        raise Conflict("rules_moved_on", message % {"name": rule_set.current.author.name})
    before = house_rates(write.house)
    answer = _revise(write, rule_set_id=rule_set_id, text=text)
    clear_ended_rates(write, before, confirm=confirm)
    return answer


@use_case(Role.MANAGER)
def retire_rule_set(write: Write, *, rule_set_id: Id, confirm: bool = False) -> Answer:
    rule_set = _in_use(write, rule_set_id)
    if len(current_versions(write.house)) == 1:
        raise Conflict("last_rule_set", _("A house needs at least one set of rules. Add another first."))
    before = house_rates(write.house)
    rule_set.is_retired = True
    rule_set.save(update_fields=["is_retired"])
    clear_ended_rates(write, before, confirm=confirm)
    return {"id": rule_set.id}


def _in_use(write: Write, rule_set_id: Id) -> RuleSet:
    rule_set = find(RuleSet.objects.filter(house=write.house), rule_set_id)
    if rule_set.is_retired:
        raise Conflict("rule_set_retired", _("These rules have been retired."))
    return rule_set
