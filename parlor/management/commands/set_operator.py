from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from parlor.management.user_command import named_user
from tables.errors import Refusal
from tables.houses.command_line import set_operator


class Command(BaseCommand):
    help = "Let an owner manage the backups of every house, where no one person owns them all."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--remove", action="store_true", help="take the right away again")

    def handle(self, *args: Any, username: str, remove: bool, **options: Any) -> None:
        try:
            set_operator(named_user(username), is_operator=not remove)
        except Refusal as refusal:
            raise CommandError(refusal.message) from None
        self.stdout.write(_("The change is saved."))
