"""Replacing the database's contents with a backup's."""

import contextlib
import shutil
import sqlite3
import tempfile
from dataclasses import dataclass
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, Error, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils.translation import gettext as _

from ledger import triggers
from ledger.locking import write_transaction
from ledger.models import Book
from parlor.backups import databases, shelf
from parlor.backups.errors import BackupError
from parlor.backups.manifest import Manifest, checked_manifest, newer_version
from parlor.backups.saving import DRAFT_PREFIX
from parlor.data_folder import is_being_served, startup_lock
from parlor.serving import prepare_database
from tables import clock
from tables.models import House

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    # Where the data that was replaced is now, if there was any.
    replaced: Path | None


def restore_backup(path: Path) -> Restored:
    """All or nothing. The file is only read, and is checked and migrated before the database is touched."""
    manifest = checked_manifest(path)
    try:
        shelf.own_folder().mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=shelf.own_folder()) as folder:
            copy = Path(shutil.copyfile(path, Path(folder, "restored.sqlite3")))
            with databases.sqlite_file(copy) as source:
                _migrate(source)
                set_aside = _set_aside_if_unusable() if connection.vendor == "sqlite" else None
                prepare_database()
                with startup_lock(settings.DATA_DIR):
                    return Restored(manifest, _load(source) or set_aside)
    except (OSError, sqlite3.Error, Error) as error:
        raise BackupError(_("Nothing was restored: %(cause)s") % {"cause": error}) from error


def _migrate(source: databases.Database) -> None:
    executor = MigrationExecutor(source)
    if databases.is_from_newer_version(executor.loader):
        raise newer_version()
    # A data migration that names no database must work on the copy, and not on the live one.
    live, connections[DEFAULT_DB_ALIAS] = connections[DEFAULT_DB_ALIAS], source
    try:
        executor.migrate(executor.loader.graph.leaf_nodes())
    finally:
        connections[DEFAULT_DB_ALIAS] = live


def _load(source: databases.Database) -> Path | None:
    live, models = connections[DEFAULT_DB_ALIAS], databases.stored_models(apps)
    tables = [model._meta.db_table for model in models]
    with write_transaction(), live.cursor() as cursor:
        # Writers are stopped first, so that the copy kept holds every write that was acknowledged.
        if live.vendor == "postgresql":
            in_order = map(live.ops.quote_name, [Book._meta.db_table, *tables])
            cursor.execute(f"LOCK TABLE {', '.join(in_order)} IN EXCLUSIVE MODE")
        replaced = shelf.back_up(shelf.Reason.RESTORE) if House.objects.exists() else None
        triggers.remove(live)
        for statement in live.ops.sql_flush(no_style(), tables, reset_sequences=True):
            cursor.execute(statement)
        databases.copy_rows(models, source, live)
        live.check_constraints()
        triggers.install(live)
        if live.vendor == "postgresql":
            cursor.execute(f"ANALYZE {', '.join(map(live.ops.quote_name, tables))}")
    ContentType.objects.clear_cache()
    return replaced


def _set_aside_if_unusable() -> Path | None:
    """A damaged SQLite database, or a newer version's, cannot be loaded into. Its files are kept whole."""
    database = Path(connection.settings_dict["NAME"])
    if not (_is_damaged(database) or databases.is_from_newer_version(MigrationLoader(connection))):
        return None
    if is_being_served(settings.DATA_DIR):
        raise BackupError(_("The present database has to be moved aside. Stop Parlor, then restore again."))
    connection.close()
    folder = Path(tempfile.mkdtemp(prefix=f"replaced-{clock.now():%Y%m%d}-", dir=shelf.own_folder()))
    # The log goes first: left behind, it would be played into the new database.
    for suffix in ("-shm", "-wal", ""):
        if (file := database.with_name(database.name + suffix)).exists():
            shutil.move(file, folder)
    return folder


def _is_damaged(database: Path) -> bool:
    try:
        with contextlib.closing(sqlite3.connect(database, timeout=20)) as file:
            return bool(file.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",))
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in _DAMAGE:
            return True
        raise
