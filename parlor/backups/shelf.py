"""The automatic backups: where they are kept, what they are called, and which of them are let go."""

import re
import shutil
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from parlor.backups.errors import BackupError, cause_of
from parlor.backups.manifest import key_mark
from parlor.backups.saving import DRAFT_PREFIX, copy_backup, write_backup
from parlor.data_folder import write_privately
from tables import clock

NEWEST_KEPT = 3
# The newest backup is kept of each of so many days, weeks, months and years that have one.
PERIODS_KEPT = {"%Y-%j": 7, "%G-%V": 4, "%Y-%m": 12, "%Y": 100}
ABANDONED_AFTER = timedelta(days=1)

_TIME = "%Y%m%dT%H%M%SZ"


class Reason(StrEnum):
    ROUTINE = "routine"
    UPGRADE = "before-upgrade"
    RESTORE = "before-restore"


_NAME = re.compile(rf"parlor-(\d{{8}}T\d{{6}}Z)-({'|'.join(Reason)})-([0-9a-f]{{8}})\.sqlite3")


@dataclass(frozen=True)
class Backup:
    path: Path
    made_at: datetime
    reason: Reason


def own_folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def chosen_folder() -> Path | None:
    """Noted beside the database, not in it: a path belongs to this computer, and a restore must keep it."""
    named = _choice().read_text(encoding="utf-8").strip() if _choice().exists() else ""
    return Path(named) if named else None


def choose_folder(typed: str) -> None:
    """Copy backups to this folder from now on, or to none if it is empty."""
    # Windows' "Copy as path" adds the quotes.
    named = typed.strip().strip('"')
    if named:
        folder = Path(named)
        if not folder.is_absolute():
            raise BackupError(_("Give the whole path of the folder, starting from the drive or from /."))
        try:
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            message = _("The folder %(folder)s cannot be written to: %(cause)s")
            raise BackupError(message % {"folder": folder, "cause": cause_of(error)}) from error
        if folder.resolve().is_relative_to(settings.DATA_DIR):
            raise BackupError(_("Choose a folder outside the data folder, on another disk if you can."))
    write_privately(_choice(), named)


def backups_in(folder: Path) -> list[Backup]:
    """Newest first. Files that were named by hand or by another installation are not ours to thin."""
    names = (_NAME.fullmatch(path.name) for path in folder.glob("parlor-*.sqlite3"))
    found = [
        Backup(folder / name[0], datetime.strptime(name[1], _TIME).replace(tzinfo=UTC), Reason(name[2]))
        for name in names
        if name and name[3] == key_mark()
    ]
    return sorted(found, key=lambda backup: backup.made_at, reverse=True)


def back_up(reason: Reason) -> Path:
    """Add a backup to the data folder, which is there even when the chosen one is unplugged."""
    folder, moment = own_folder(), clock.now().astimezone(UTC)
    folder.mkdir(mode=0o700, exist_ok=True)
    while (path := folder / f"parlor-{moment:{_TIME}}-{reason}-{key_mark()}.sqlite3").exists():
        moment += timedelta(seconds=1)
    write_backup(path)
    _thin(folder)
    return path


def copy_to_chosen_folder(path: Path) -> Path | None:
    if (folder := chosen_folder()) is None:
        return None
    # The folder is never created: that would fill the mount point of a disk that is not plugged in.
    copy_backup(path, folder / path.name)
    _thin(folder)
    return folder / path.name


def outlived(backups: Sequence[Backup]) -> list[Backup]:
    """Which of these, newest first, to delete. Counting periods, not ages, makes a wrong clock harmless."""
    routine = [backup for backup in backups if backup.reason == Reason.ROUTINE]
    upgrades = [backup for backup in backups if backup.reason == Reason.UPGRADE]
    kept = set(routine[:NEWEST_KEPT])
    for period, count in PERIODS_KEPT.items():
        newest: dict[str, Backup] = {}
        for backup in routine:
            newest.setdefault(backup.made_at.strftime(period), backup)
        kept.update(list(newest.values())[:count])
    return [backup for backup in routine if backup not in kept] + upgrades[NEWEST_KEPT:]


def _thin(folder: Path) -> None:
    for backup in outlived(backups_in(folder)):
        backup.path.unlink(missing_ok=True)
    for draft in folder.glob(f"{DRAFT_PREFIX}*"):
        if time.time() - draft.stat().st_mtime > ABANDONED_AFTER.total_seconds():
            shutil.rmtree(draft, ignore_errors=True)


def _choice() -> Path:
    return Path(settings.DATA_DIR, "backup-folder")
