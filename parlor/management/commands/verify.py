from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError, connection
from django.utils.translation import gettext as _

from tables.books.verification import faults_of
from tables.models import House


class Command(BaseCommand):
    help = "Recompute the books from the journal, and name each fault."

    def handle(self, *args: Any, **options: Any) -> None:
        # No migration first: it would put back the triggers whose absence is a fault to report.
        try:
            has_tables = bool(connection.introspection.table_names())
            houses = list(House.objects.select_related("book").order_by("created_at")) if has_tables else []
        except DatabaseError as error:
            raise CommandError(_("The books cannot be read: %(cause)s") % {"cause": error}) from error
        if not has_tables:
            raise CommandError(_("There are no books here. Check PARLOR_DATA_DIR and DATABASE_URL."))
        if not houses:
            self.stdout.write(_("No house has been set up yet."))
        faults = 0
        for house in houses:
            found = 0
            for fault in faults_of(house):
                self.stdout.write(f"{house.name}: {fault}")
                found += 1
            if not found:
                message = _("%(house)s: %(entries)s entries checked, no faults.")
                self.stdout.write(message % {"house": house.name, "entries": f"{house.book.last_number:,}"})
            faults += found
        if faults:
            raise CommandError(_("Faults found: %(count)s") % {"count": faults})
