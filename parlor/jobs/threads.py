"""A single shop has no worker and no beat: threads of the server do their work."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection

from parlor.jobs.planning import plan_jobs
from parlor.jobs.running import run_due_jobs

# Two runners, so that an import need not wait for a long check of the books.
_SECONDS_BETWEEN = [(plan_jobs, 10), (run_due_jobs, 2), (run_due_jobs, 3)]

logger = logging.getLogger(__name__)


def start_job_threads() -> None:
    """They end with the process: a job cut short runs again at the next start."""
    for work, seconds in _SECONDS_BETWEEN:
        threading.Thread(target=_repeat, args=(work, seconds), name="jobs", daemon=True).start()


def _repeat(work: Callable[[], None], seconds: int) -> None:
    while True:
        try:
            work()
        except Exception:
            logger.exception("Jobs could not be run, and will be tried again")
            connection.close()
            time.sleep(30)
        time.sleep(seconds)
