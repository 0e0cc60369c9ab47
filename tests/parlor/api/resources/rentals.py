from tests.support.api_client import Api

FOR_MANAGERS = {"add_tariff", "edit_tariff", "retire_tariff", "erase_booking_contact"}
TARIFF = {
    "name": "セット",
    "per": "table",
    "unit_minutes": 30,
    "per_hour": 1200,
    "bands": [{"from": "22:00", "to": "05:00", "per_hour": 1600}],
}


def prepare(at):
    do = at.api.do
    first, second, at.spare_table = do("tables/", {"count": 3})["tables"]
    at.tariff = do("tariffs/", TARIFF)["id"]
    # The clerk starts them, and so may undo a start without approval.
    clerk = Api(at.shop.clerk)
    at.rental, at.ended_rental = (
        clerk.do("rentals/", {"table": table, "tariff": at.tariff, "people": 4})["id"]
        for table in (first, second)
    )
    do(f"rentals/{at.ended_rental}/end/")
    at.renter = do(f"rentals/{at.rental}/people/")["person"]
    at.booking, at.cancelled_booking = (
        do("bookings/", {**booking(first, start), "minutes": 60, "confirm": True})["id"]
        for start in ("2026-04-01T20:30", "2026-04-02T19:00")
    )
    do(f"bookings/{at.cancelled_booking}/cancel/")
    pair = do("tables/", {"count": 2})["tables"]
    at.arrived_booking = do("bookings/", {**booking(pair[0], "2026-04-01T20:30"), "tables": pair})["id"]
    do("rentals/", {"table": pair[0], "tariff": at.tariff, "people": 4, "booking": at.arrived_booking})


def booking(table, start="2026-04-03T19:00"):
    return {"table": table, "name": "見本商事", "starts_at": start, "minutes": 180}


def requests(at):
    tariff, rental, booked = f"tariffs/{at.tariff}/", f"rentals/{at.rental}/", f"bookings/{at.booking}/"
    stay = {"start": "2026-04-01T19:00", "end": "2026-04-01T23:00", "people": 4}
    return {
        "list_tariffs": ("get", "tariffs/", None),
        "get_tariff": ("get", tariff, None),
        "add_tariff": ("post", "tariffs/", TARIFF),
        "edit_tariff": ("put", tariff, TARIFF),
        "retire_tariff": ("post", f"{tariff}retire/", {}),
        "preview_rental": ("post", f"{tariff}quote/", stay),
        "list_rentals": ("get", "rentals/", None),
        "get_rental": ("get", rental, None),
        "start_rental": ("post", "rentals/", {"table": at.spare_table, "tariff": at.tariff, "people": 3}),
        "pause_rental": ("post", f"{rental}pause/", {"paused": True}),
        "move_rental": ("post", f"{rental}move/", {"table": at.spare_table}),
        "correct_rental_start": ("post", f"{rental}start/", {"started_at": "2026-04-01T20:00"}),
        "end_rental": ("post", f"{rental}end/", {}),
        "reopen_rental": ("post", f"rentals/{at.ended_rental}/reopen/", {}),
        "join_rental": ("post", f"{rental}people/", {}),
        "leave_rental": ("post", f"{rental}people/{at.renter}/leave/", {}),
        "correct_renter": ("put", f"{rental}people/{at.renter}/", {"name": "見本"}),
        "charge_share": ("post", f"{rental}people/{at.renter}/charge/", {}),
        "remove_renter": ("post", f"{rental}people/{at.renter}/remove/", {}),
        "change_rental_tariff": ("post", f"{rental}tariff/", {"tariff": at.tariff}),
        "seat_group": (
            "post",
            "rental-groups/",
            {"tables": [at.spare_table], "tariff": at.tariff, "people": 3},
        ),
        "get_booking": ("get", booked, None),
        "recall_caller": ("get", "callers/?phone=0000", None),
        "release_tables": ("post", f"bookings/{at.arrived_booking}/release/", {}),
        "withdraw_rental": ("post", f"{rental}withdraw/", {}),
        "list_bookings": ("get", "bookings/?date=2026-04-01", None),
        "add_booking": ("post", "bookings/", {**booking(at.spare_table), "weeks": 2}),
        "edit_booking": ("put", booked, booking(at.spare_table)),
        "cancel_booking": ("post", f"{booked}cancel/", {}),
        "mark_no_show": ("post", f"{booked}no-show/", {}),
        "restore_booking": ("post", f"bookings/{at.cancelled_booking}/restore/", {}),
        "erase_booking_contact": ("post", f"bookings/{at.cancelled_booking}/erase-contact/", {}),
    }
