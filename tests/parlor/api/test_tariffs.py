import pytest

from tables.models import Tariff
from tests.support.api_client import refusal

TARIFF = {"name": "セット", "per": "table", "unit_minutes": 30, "per_hour": 1200}
NIGHT = {"from": "22:00", "to": "05:00", "per_hour": 1800}


def quote(api, start, end, **terms):
    tariff = api.do("tariffs/", {**TARIFF, **terms})["id"]
    return api.post(f"tariffs/{tariff}/quote/", {"start": start, "end": end, "people": 3})


def test_a_time_is_the_houses_own_unless_it_has_an_offset(api):
    for start in ("2026-04-01T21:30", "2026-04-01T12:30:00Z", "2026-04-01T07:30:00-05:00"):
        assert quote(api, start, "2026-04-01T22:30+09:00", bands=[NIGHT]).json()["total"] == 1500


def test_a_quote_is_explained(api):
    packs = [{"minutes": 300, "price": 4500}]
    answer = quote(api, "2026-04-01T13:00", "2026-04-01T18:40", per="person", packs=packs).json()
    assert answer["total"] == 3 * 5700
    assert [line["text"] for line in answer["shares"][0]["lines"]] == [
        "Pack of 5 h",
        "From 18:00: 2 × 30 min at ¥1,200 an hour",
    ]


def test_a_stay_lasts_from_nothing_to_72_hours(api):
    start = "2026-04-01T13:00"
    assert quote(api, start, "2026-04-04T13:00").json()["total"] == 72 * 1200
    assert refusal(quote(api, start, "2026-04-04T13:01")) == (400, "too_long", "end")
    assert refusal(quote(api, start, "2026-04-01T12:59")) == (400, "end_before_start", "end")


def test_a_tariff_reads_back_as_it_was_written(api):
    band = {"from": "00:00", "to": "24:00", "per_hour": 1400, "days": ["sat", "holiday"]}
    tariff = api.do("tariffs/", {**TARIFF, "bands": [band]})["id"]
    assert api.read(f"tariffs/{tariff}/")["bands"] == [band]


def test_a_tariff_that_makes_no_sense_is_refused_with_its_cause(api):
    for change, code, field in [
        ({"unit_minutes": 0}, "too_small", "unit_minutes"),
        ({"per_hour": -1}, "negative", "per_hour"),
        ({"per": "seat"}, "unknown_choice", "per"),
        ({"bands": [{**NIGHT, "to": "22:00"}]}, "empty_band", "bands.0.to"),
        ({"bands": [{**NIGHT, "to": "36:01"}]}, "bad_time", "bands.to"),
        ({"bands": [{**NIGHT, "from": "05:00", "to": "29:01"}]}, "band_too_long", "bands.0.to"),
        ({"bands": [{**NIGHT, "from": "26:00", "to": "25:00"}]}, "bad_night", "bands.0.to"),
        ({"bands": [{**NIGHT, "from": "26:00", "to": "23:00"}]}, "bad_night", "bands.0.to"),
        ({"bands": [{**NIGHT, "from": "24:00", "to": "24:00"}]}, "empty_band", "bands.0.to"),
        ({"bands": [{**NIGHT, "from": 22}]}, "bad_time", "bands.from"),
        ({"bands": [NIGHT, {**NIGHT, "days": ["someday"]}]}, "unknown_day", "bands.1.days"),
        ({"packs": [{"minutes": 0, "price": 100}]}, "too_small", "packs.0.minutes"),
        ({"grace_minutes": 30}, "grace_too_long", "grace_minutes"),
        ({"cap": 500, "minimum": 600}, "cap_below_minimum", "cap"),
        ({"classes": [{"name": "学生"}, {"name": "学生 "}]}, "class_repeated", "classes.1.name"),
    ]:
        assert refusal(api.post("tariffs/", {**TARIFF, **change})) == (400, code, field)
    assert not Tariff.objects.exists()


@pytest.mark.parametrize(
    ("start", "end", "total"),
    [("19:00:05", "21:00:55", 2400), ("19:00:59", "21:01:00", 3000), ("19:00:40", "19:00:20", 0)],
)
def test_a_quote_drops_the_seconds_from_both_ends(api, start, end, total):
    assert quote(api, f"2026-04-01T{start}", f"2026-04-01T{end}").json()["total"] == total


@pytest.mark.parametrize(
    ("hours", "dear"),
    [
        (("22:00", "29:00"), ["03T23", "04T02"]),
        (("25:00", "29:00"), ["04T02"]),
        (("24:00", "05:00"), ["04T02"]),
        (("05:00", "29:00"), ["03T23", "04T02"]),
        (("22:00", "05:00"), ["03T02", "03T23"]),
    ],
)
def test_hours_past_24_are_the_night_after_a_listed_day(api, hours, dear):
    friday = {**NIGHT, "from": hours[0], "to": hours[1], "days": ["fri"]}
    totals = {
        hour: quote(api, f"2026-04-{hour}:00", f"2026-04-{hour}:30", bands=[friday]).json()["total"]
        for hour in ("03T02", "03T23", "04T02", "04T05", "04T23")
    }
    assert [hour for hour, total in totals.items() if total == 900] == dear
