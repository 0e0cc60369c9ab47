"""What must read the same after an upgrade. A later release may add to it."""

from ledger.accounts import Kind, balances
from tables.days.report import report_of
from tables.models import Day, House, Member, User
from tables.writing.path import plain
from tests.support.shop import PASSWORD


def figures():
    # The other house, if there is one, is for practice.
    house = House.objects.latest("write_count")
    days = Day.objects.filter(house=house).exclude(date=None)
    held = balances(house.book_id, *Kind)
    return plain(
        {
            "reports": {day.number: report_of(day) for day in days},
            "balances": {f"{ref.kind} {ref.key} {ref.unit}": amount for ref, amount in held.items()},
            "members": dict(Member.objects.filter(house=house).values_list("number", "name")),
            "owner_signs_in": User.objects.get(username="a-owner").check_password(PASSWORD),
        }
    )
