"""How the backups and the checks of the books stand, from the jobs' rows alone."""

from dataclasses import dataclass
from datetime import timedelta

from tables import clock
from tables.jobs.models import Job
from tables.models import House

# One is made every night, so two have been missed by then.
OLD_AFTER = timedelta(days=2)


@dataclass(frozen=True)
class Standing:
    last: Job | None
    # The cause, if one is owed and could not be done.
    error: str
    is_waiting: bool

    @property
    def fault_count(self) -> int:
        return int(self.last.result.get("count", 0)) if self.last else 0


def standing_of(kind: Job.Kind, house: House | None = None) -> Standing:
    jobs = Job.objects.filter(kind=kind, **({"house": house} if house else {}))
    last = jobs.filter(state=Job.State.DONE).order_by("-finished_at").first()
    owed = jobs.filter(state=Job.State.DUE).order_by("-due_at").values_list("error", "due_at")
    errors = [(error, due_at <= clock.now()) for error, due_at in owed]
    return Standing(
        last,
        next((error for error, _is_due in errors if error), ""),
        any(is_due for _error, is_due in errors),
    )


def is_old(backup: Standing, house: House) -> bool:
    since = (backup.last and backup.last.finished_at) or house.created_at
    return clock.now() - since > OLD_AFTER
