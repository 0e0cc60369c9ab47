"""Two terminals in the worst order, every time: one stops between its checks and its first write."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from unittest.mock import patch

from django.db import connection

from ledger import locking, posting
from tables.writing import path

PATIENCE_SECONDS = 60
_GLANCE_SECONDS = 0.01


def interleave(first, second):
    """Hold `first` until `second` has finished or waits for its lock. Returns their answers or errors."""
    hold, queue = _Hold(), _WatchedLock()
    post = posting.post

    def held_post(**entry):
        hold.wait_here()
        return post(**entry)

    with (
        patch.object(posting, "post", held_post),
        patch.object(locking, "_sqlite_writer", queue),
        ThreadPoolExecutor(2) as pool,
    ):
        try:
            leader = pool.submit(_outcome, lambda: hold.run(first))
            _wait_until(lambda: hold.reached.is_set() or leader.done())
            assert hold.reached.is_set(), f"The first terminal never came to write: {leader.result()!r}"
            follower = pool.submit(_outcome, second)
            _wait_until(lambda: follower.done() or queue.has_waiter or _postgresql_has_waiter())
        finally:
            hold.released.set()
        return leader.result(), follower.result()


def together(*jobs):
    """Start the jobs at one moment. Returns their answers or errors."""
    start = threading.Barrier(len(jobs))

    def run(job):
        start.wait()
        return _outcome(job)

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


@contextmanager
def unlocked():
    """The control: use cases run without the house's lock. On SQLite, that lock is the transaction."""
    transaction = nullcontext if connection.vendor == "sqlite" else path.write_transaction
    with patch.multiple(path, lock_book=lambda book_id: None, write_transaction=transaction):
        yield


class _Hold:
    def __init__(self):
        self.reached, self.released, self.thread = threading.Event(), threading.Event(), None
        self.has_read = False

    def run(self, job):
        self.thread = threading.current_thread()
        with connection.execute_wrapper(self._before_statement):
            return job()

    def wait_here(self):
        if threading.current_thread() is self.thread:
            self.reached.set()
            self.released.wait(PATIENCE_SECONDS)

    def _before_statement(self, execute, sql, *more):
        # On SQLite, a transaction that begins after the checks already shuts the other terminal out.
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) or (self.has_read and sql.startswith("BEGIN")):
            self.wait_here()
        self.has_read |= sql.startswith("SELECT")
        return execute(sql, *more)


class _WatchedLock:
    def __init__(self):
        self.lock, self.has_waiter = locking._sqlite_writer, False

    def __enter__(self):
        if not self.lock.acquire(blocking=False):
            self.has_waiter = True
            self.lock.acquire()

    def __exit__(self, *error):
        self.lock.release()


def _postgresql_has_waiter():
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        )
        return bool(cursor.fetchone())


def _outcome(job):
    try:
        return job()
    except Exception as error:
        return error
    finally:
        connection.close()


def _wait_until(is_ready):
    for _glance in range(int(PATIENCE_SECONDS / _GLANCE_SECONDS)):
        if is_ready():
            return
        threading.Event().wait(_GLANCE_SECONDS)
    raise TimeoutError("A terminal neither finished nor waited.")
