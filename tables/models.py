"""Django finds an app's models here; each is defined beside its subject."""

import tables.imports.models
import tables.jobs.models
import tables.kiosks.models
import tables.rentals.models
import tables.reports.models
import tables.sales.models
import tables.scoresheets.models
import tables.stock.models  # noqa: F401
from tables.days.models import Day
from tables.floor.models import Table
from tables.games.models import Game, Seat
from tables.houses.models import ApiToken, House, PinAttempts, Role, RuleSet, RuleVersion, Staff, User
from tables.members.models import Member, Pairing
from tables.prices.models import Offer, Perk
from tables.visits.models import Visit
from tables.writing.models import AuditLine, WriteKey

__all__ = [
    "ApiToken",
    "AuditLine",
    "Day",
    "Game",
    "House",
    "Member",
    "Offer",
    "Pairing",
    "Perk",
    "PinAttempts",
    "Role",
    "RuleSet",
    "RuleVersion",
    "Seat",
    "Staff",
    "Table",
    "User",
    "Visit",
    "WriteKey",
]
