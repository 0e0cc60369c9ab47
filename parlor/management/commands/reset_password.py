import secrets
from typing import Any

from axes.utils import reset as lift_lock
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from parlor.serving import prepare_database
from tables.houses.administration import store_password
from tables.models import Role, User


class Command(BaseCommand):
    help = "Give a user a new password, print it, and lift any lock on their sign-in."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", metavar="USERNAME")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        prepare_database()
        user = User.objects.filter(username__iexact=User.normalize_username(username.strip())).first()
        if user is None:
            owners = User.objects.filter(posts__role=Role.OWNER, posts__is_active=True).distinct()
            names = ", ".join(owners.order_by("username").values_list("username", flat=True))
            raise CommandError(
                _("There is no such user. The owners are: %(names)s") % {"names": names or "–"}
            )
        password = secrets.token_urlsafe(12)
        store_password(user, password)
        lift_lock(username=user.username)
        self.stdout.write(
            _("New password of %(user)s: %(password)s") % {"user": user.username, "password": password}
        )
        self.stdout.write(_("Sign in with it, then choose your own under Settings."))
