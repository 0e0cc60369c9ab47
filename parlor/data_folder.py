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


@contextlib.contextmanager
def lock_if_free(path: Path) -> Iterator[bool]:
    """Whether this thread got the lock. It never waits."""
    with contextlib.closing(sqlite3.connect(path, timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        yield lock.in_transaction


@contextlib.contextmanager
def marked_as_served(folder: Path) -> Iterator[None]:
    with contextlib.closing(sqlite3.connect(folder / "serving.lock")) as lock:
        # A reader's lock, which several servers can share.
        lock.executescript("BEGIN; SELECT * FROM sqlite_master")
        yield


def is_being_served(folder: Path) -> bool:
    with lock_if_free(folder / "serving.lock") as is_free:
        return not is_free


def secret_key(folder: Path) -> str:
    """The folder's key, made on first use. Processes that start together all get the same one."""
    path = folder / "secret-key"
    if not path.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with startup_lock(folder):
            if not path.exists():
                write_privately(path, secrets.token_urlsafe(50))
    return path.read_text(encoding="ascii").strip()


def write_privately(path: Path, text: str) -> None:
    draft = path.with_suffix(".new")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
