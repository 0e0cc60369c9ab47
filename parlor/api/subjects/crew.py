"""Crew shifts. A shift is a visit: its id goes wherever a guest's does."""

from pydantic import Field

from parlor.api.routes import CREATED, Routes
from parlor.api.shapes import Id
from parlor.api.subjects.drawer import Moved
from parlor.api.subjects.visits import TokensAndCash
from tables.visits.crew import clock_in, clock_out, draw_float, return_float

routes = Routes("Crew")
SHIFT = "shifts/<uuid:visit_id>/"


class ClockIn(TokensAndCash):
    staff_id: Id = Field(alias="staff")


routes.action("shifts/", clock_in, ClockIn, Moved, "Clock in and draw a float", status=CREATED)
routes.action(f"{SHIFT}draws/", draw_float, TokensAndCash, Moved, "Draw more", status=CREATED)
routes.action(f"{SHIFT}returns/", return_float, TokensAndCash, Moved, "Return some", status=CREATED)
routes.action(f"{SHIFT}clock-out/", clock_out, TokensAndCash, Moved, "Return the rest and clock out")

urlpatterns = routes.urlpatterns()
