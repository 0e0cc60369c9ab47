from parlor.demo import logins
from tables.kiosks.devices import add_tablet
from tables.kiosks.models import Kiosk
from tables.kiosks.pins import member_by_pin
from tables.kiosks.settings import settings_of
from tables.kiosks.standings import standings_in
from tables.members.record import ALL_TIME
from tables.models import Role, RuleSet, Staff
from tables.writing.path import Caller
from tests.parlor.test_demo import build_first_house


def test_the_sample_house_has_standings_and_regulars_who_can_sign_in(db):
    house = build_first_house(days=0, tables=2)
    add_tablet(Caller(Staff.objects.get(role=Role.MANAGER)), name="入口")

    assert member_by_pin(Kiosk.objects.get(), 3, logins.MEMBER_PIN).number == 3
    least = settings_of(house).monthly_games
    assert standings_in(house, RuleSet.objects.get().id, ALL_TIME, least).entrants
