from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate, pre_migrate

from ledger import triggers


class LedgerConfig(AppConfig):
    name = "ledger"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        pre_migrate.connect(_remove_triggers, sender=self)
        post_migrate.connect(_install_triggers, sender=self)


def _remove_triggers(*, using: str, plan: list[Any], **kwargs: Any) -> None:
    # SQLite alters a table by rebuilding it, which drops or trips on triggers.
    if plan:
        triggers.remove(connections[using])


def _install_triggers(*, using: str, **kwargs: Any) -> None:
    connection = connections[using]
    if triggers.TABLES.issubset(connection.introspection.table_names()):
        triggers.install(connection)
