from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from tables.models import User


class Command(BaseCommand):
    help = "Let an owner manage the backups of every house, where no one person owns them all."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--remove", action="store_true", help="take the right away again")

    def handle(self, *args: Any, username: str, remove: bool, **options: Any) -> None:
        named = User.objects.filter(username__iexact=User.normalize_username(username))
        if not named.update(is_superuser=not remove):
            raise CommandError(_("Nobody signs in as %(name)s.") % {"name": username})
        self.stdout.write(_("The change is saved."))
