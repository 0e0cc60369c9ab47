"""The folder that holds an installation's database and secret key."""

import contextlib
import os
import secrets
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    named = os.environ.get("PARLOR_DATA_DIR")
    return Path(named).expanduser().resolve() if named else user_data_path("parlor", appauthor=False)


def demo_folder() -> Path:
    return user_data_path("parlor-demo", appauthor=False)


@contextlib.contextmanager
def startup_lock(folder: Path) -> Iterator[None]:
    """Let one process at a time set the folder up."""
    # SQLite's file lock is the same on every system, and dies with the process that holds it.
    with contextlib.closing(sqlite3.connect(folder / "startup.lock", timeout=600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def secret_key(folder: Path) -> str:
    """The folder's key, made on first use. Processes that start together all get the same one."""
    path = folder / "secret-key"
    if not path.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with startup_lock(folder):
            if not path.exists():
                _write_privately(path, secrets.token_urlsafe(50))
    return path.read_text(encoding="ascii").strip()


def _write_privately(path: Path, text: str) -> None:
    draft = path.with_suffix(".new")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="ascii") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
