import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.utils.translation import gettext as _

from parlor.backups.preparing import prepare_database
from parlor.config.data_folder import startup_lock
from parlor.demo import logins
from parlor.demo.building import build_houses
from parlor.demo.shops import USUAL_TABLES, Shop, sample_shops
from parlor.server import serving
from tables.core import limits
from tables.models import House

MOST_DAYS = 3660
# What is left of a minute once Python and the server have started, with some to spare.
SECONDS_TO_PREPARE = 40


class Command(BaseCommand):
    help = "Serve five sample houses, with history and a day under way."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--days", type=int, help="days of history in the first house (default: 4 to 28, as time allows)"
        )
        parser.add_argument("--tables", type=int, help=f"tables in the first house (default: {USUAL_TABLES})")
        parser.add_argument("--no-serve", action="store_true", help="build the houses, then stop")
        # Its passwords are public, so the demo stays off the network unless asked.
        serving.add_address_arguments(parser, host=serving.LOOPBACK)

    def handle(self, *args: Any, days: int | None, tables: int | None, **options: Any) -> None:
        _require_within("--days", days, 0, MOST_DAYS)
        _require_within("--tables", tables, 1, limits.TABLES)
        _refuse_real_data()
        with _collecting_seldom():
            self._prepare(days, tables)
        self._show_logins()
        if not options["no_serve"]:
            serving.serve(
                options["host"],
                options["port"],
                self.stdout,
                https_port=options["https_port"],
                outside_port=options["outside_port"],
            )

    def _prepare(self, days: int | None, tables: int | None) -> None:
        started = time.monotonic()
        self._say(_("Preparing the database…"))
        prepare_database()
        with startup_lock(settings.DATA_DIR):
            if House.objects.exists():
                message = _("The sample houses are already there. To build them anew, delete %(place)s.")
                self.stdout.write(message % {"place": connection.settings_dict["NAME"]})
            else:
                self._say(_("Building the sample houses. This takes up to a minute…"))
                seconds = SECONDS_TO_PREPARE - (time.monotonic() - started) if days is None else None
                build_houses(sample_shops(days, tables or USUAL_TABLES), self._show_progress, seconds)

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()

    def _show_progress(self, shop: Shop, done: int, total: int) -> None:
        line = _("%(house)s: day %(done)d of %(total)d") % {"house": shop.name, "done": done, "total": total}
        if self.stdout.isatty():
            self.stdout.write(f"\r  {line}", ending="\n" if done == total else "")
        elif done == total or done % 3 == 0:
            self.stdout.write(f"  {line}")
        self.stdout.flush()

    def _show_logins(self) -> None:
        self.stdout.write("\n" + _("Sign in with one of these (user name, password, PIN):"))
        for login in logins.LOGINS:
            pin = login.pin or "-"
            self.stdout.write(f"  {login.username:<12}{logins.PASSWORD}  {pin:<4}  {login.role.label}")
        self.stdout.write(_("The other crew's PIN is %(pin)s.") % {"pin": logins.CREW_PIN})
        pairing = _(
            "To try the guests' tablet, choose Office → Settings → Tablets and screens → Pair a tablet, "
            "then enter the code at /kiosk/ in a private window."
        )
        regulars = _("Regulars sign in there with their number (1, 2, 3 and so on) and the PIN %(pin)s.")
        self.stdout.write(f"\n{pairing}\n{regulars % {'pin': logins.MEMBER_PIN}}\n\n")


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Migrating and building make millions of objects. Collecting them less often saves seconds."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _require_within(option: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        message = _("%(option)s must be from %(least)d to %(most)d.")
        raise CommandError(message % {"option": option, "least": least, "most": most})


def _refuse_real_data() -> None:
    """Stop if the database holds a real house. Call before migrating, so that it is left untouched."""
    has_houses = House._meta.db_table in connection.introspection.table_names()
    if has_houses and House.objects.filter(is_sample=False).exists():
        message = _("%(place)s holds a real house. Unset PARLOR_DATA_DIR, or name an empty folder.")
        raise CommandError(message % {"place": connection.settings_dict["NAME"]})
