"""The folder that backups are copied to."""

import errno
import os
import unicodedata
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from parlor.backups.errors import BackupError, cause_of
from parlor.config.data_folder import temporary_folder, write_privately


def chosen_folder() -> Path | None:
    """The second folder, if any.

    It is stored in a file, not the database: a path belongs to this computer and must survive a restore.
    """
    named = _choice_file().read_text(encoding="utf-8", errors="replace").strip() if has_choice() else ""
    # A damaged file then names a missing folder, which the office reports.
    return Path(named.replace("\0", "\N{REPLACEMENT CHARACTER}")) if named else None


def choose_folder(typed: str) -> None:
    """Copy backups to this folder from now on. An empty string turns copying off."""
    store_choice(usable_folder(typed))


def store_choice(folder: Path | None) -> None:
    write_privately(_choice_file(), str(folder or ""))


def usable_folder(typed: str) -> Path | None:
    if (folder := typed_path(typed)) is None:
        return None
    if not folder.is_absolute():
        raise BackupError(_("Give the whole path of the folder, starting from the drive or from /."))
    try:
        # On Windows, making a folder inside a file says only that the path is not found.
        if folder.is_file():
            raise NotADirectoryError(errno.ENOTDIR, folder.name)
        with temporary_folder(folder, ".parlor-test-") as trial:
            (trial / "test").touch()
    except OSError as error:
        message = _("The folder %(folder)s cannot be written to: %(cause)s")
        raise BackupError(message % {"folder": folder, "cause": cause_of(error)}) from error
    if folder.resolve().is_relative_to(settings.DATA_DIR):
        raise BackupError(_("Choose a folder outside the data folder, on another disk if you can."))
    return folder


def typed_path(typed: str) -> Path | None:
    """The path as typed if it is there, and otherwise without an IME's full-width letters and yen signs."""
    # Windows' "Copy as path" adds the quotes.
    if not (named := typed.strip().strip('"')):
        return None
    narrowed = unicodedata.normalize("NFKC", named).replace("\N{YEN SIGN}", "\\")
    return Path(narrowed if os.path.exists(narrowed) and not os.path.exists(named) else named)


def has_choice() -> bool:
    """Whether a choice was made on this computer, even the choice of no folder."""
    return _choice_file().exists()


def _choice_file() -> Path:
    return Path(settings.DATA_DIR, "backup-folder")
