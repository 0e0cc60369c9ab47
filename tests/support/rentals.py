from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from rules.tariffs import Pack, Per, PriceClass, Terms
from tables.board.reading import read_floor
from tables.bookings.diary import BookingDetails, add_booking
from tables.core import clock
from tables.core.errors import Refusal
from tables.rentals.running import start_rental
from tables.rentals.tariffs import add_tariff

NOON = datetime(2040, 4, 4, 12, tzinfo=ZoneInfo("Asia/Tokyo"))
BY_TABLE = Terms(Per.TABLE, 30, 1200, packs=(Pack(300, 4500),))
BY_PERSON = Terms(Per.PERSON, 30, 400, classes=(PriceClass("学生", off_per_hour=100),))


def after(minutes):
    return NOON + timedelta(minutes=minutes)


def at(minutes):
    return clock.set_to(after(minutes))


def tariff(shop, terms=BY_TABLE):
    return add_tariff(shop.manager, name="セット", terms=terms)["id"]


def rent(shop, table=0, terms=BY_TABLE, confirm=False, **more):
    more = {"tariff_id": tariff(shop, terms), "people": 4, **more}
    return start_rental(replace(shop.clerk, confirmed=confirm), table_id=shop.tables[table].id, **more)["id"]


def details(shop, start, minutes=120, table=0, **more):
    return BookingDetails("見本商事", after(start), minutes, table_ids=[shop.tables[table].id], **more)


def book(shop, start, minutes=120, table=0, confirm=False, **options):
    caller = replace(shop.clerk, confirmed=confirm)
    return add_booking(caller, details=details(shop, start, minutes, table), **options)["id"]


def view(shop, table=0):
    return read_floor(shop.house).tables[table]


@contextmanager
def refused(code):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.code == code
