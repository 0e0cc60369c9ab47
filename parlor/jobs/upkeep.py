"""The jobs that look after an installation."""

from datetime import timedelta
from itertools import islice
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import QuerySet

from ledger.locking import write_transaction
from parlor.backups import shelf
from parlor.jobs import transfers
from tables import clock
from tables.books.verification import faults_of
from tables.jobs.models import Job
from tables.models import WriteKey

KEYS_KEPT = timedelta(days=30)
HISTORY_KEPT = timedelta(days=90)
FAULTS_KEPT = 50
BATCH_ROWS = 500


def back_up(job: Job) -> dict[str, Any]:
    """One file serves every backup that was owed when it began, as when many houses close together."""
    owed = Job.objects.filter(kind=Job.Kind.BACKUP, state=Job.State.DUE)
    served = list(owed.values_list("pk", flat=True))
    path = shelf.back_up(shelf.Reason.ROUTINE)
    result = {"file": str(shelf.copy_to_chosen_folder(path) or path), "bytes": path.stat().st_size}
    for start in range(0, len(served), BATCH_ROWS):
        with write_transaction():
            batch = owed.filter(pk__in=served[start : start + BATCH_ROWS])
            batch.update(state=Job.State.DONE, result=result, error="", finished_at=clock.now())
    return result


def verify(job: Job) -> dict[str, Any]:
    assert job.house
    faults = faults_of(job.house)
    listed = list(islice(faults, FAULTS_KEPT))
    count = len(listed) + sum(1 for _fault in faults)
    return {"entries": job.house.book.last_number, "count": count, "faults": listed}


def prune(job: Job) -> dict[str, Any]:
    now = clock.now()
    # A business day's rows stay: without them its jobs would be planned again.
    old_jobs = Job.objects.filter(day=None, finished_at__lt=now - HISTORY_KEPT)
    return {
        "keys": _delete(WriteKey.objects.filter(created_at__lt=now - KEYS_KEPT)),
        "sessions": _delete(Session.objects.filter(expire_date__lt=now)),
        "jobs": _delete(old_jobs),
        "transfers": transfers.forget_old_transfers(),
    }


def _delete(rows: QuerySet[Any]) -> int:
    """A batch at a time, so that the desk never waits long."""
    deleted = 0
    while batch := list(rows.values_list("pk", flat=True)[:BATCH_ROWS]):
        with write_transaction():
            deleted += rows.filter(pk__in=batch).delete()[0]
    return deleted
