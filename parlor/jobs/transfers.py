"""Long imports and exports. Their files hold personal data, so they are deleted after a day or two."""

import contextlib
import dataclasses
import hashlib
import shutil
import uuid
from collections.abc import Callable, Iterator
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from django.conf import settings
from django.core.cache import cache
from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from ledger.locking import write_transaction
from parlor.config.data_folder import make_private_folder
from parlor.importing.choosing import NO_CHOICES, Choices
from parlor.importing.previews import preview_context, refusal_context
from parlor.importing.running import Unreadable, run_import
from parlor.jobs.planning import new_job
from parlor.spreadsheets.writing import Row, csv_chunks, safe_name, write_xlsx
from tables.core import clock
from tables.core.errors import Conflict, Forbidden
from tables.imports.matching import Answers
from tables.imports.members import NO_ANSWERS
from tables.models import Import, Job, Role, Staff
from tables.writing.path import Caller

KINDS = (Job.Kind.IMPORT, Job.Kind.EXPORT)
LONG_IMPORT_BYTES = 512 * 1024
LONG_EXPORT_ROWS = 10_000
MOST_WAITING = 5
ROWS_TO_A_STEP = 1000
KEPT = timedelta(days=1)


class Export(Protocol):
    @property
    def header(self) -> Row: ...
    @property
    def size(self) -> int: ...
    def exported(self) -> Iterator[Row]: ...


# The reports by name. `report_page` adds each one as its page is imported.
REPORTS: dict[str, Callable[[Staff, QueryDict], Export]] = {}


def all_reports() -> dict[str, Callable[[Staff, QueryDict], Export]]:
    # A worker that serves no page has not imported them yet.
    import_module(settings.ROOT_URLCONF)
    return REPORTS


def jobs_folder() -> Path:
    return make_private_folder(Path(settings.DATA_DIR, "jobs"))


def result_file(job: Job) -> Path:
    return _folder_of(job.id) / "result"


def start_import(
    staff: Staff,
    kind: Import.Kind,
    data: bytes,
    *,
    answers: Answers = NO_ANSWERS,
    choices: Choices = NO_CHOICES,
    **options: bool | str,
) -> Job:
    """`answers`, `choices` and `options` are those of `run_import`."""
    params: dict[str, Any] = {"kind": kind, "options": options, "digest": hashlib.sha256(data).hexdigest()}
    params |= {"answers": [list(answer) for answer in answers.rows.items()], "rest": answers.rest}
    params["choices"] = dataclasses.asdict(choices)
    return _start(Job.Kind.IMPORT, staff, params, data)


def start_export(staff: Staff, report: str, query: QueryDict, name: str, format: str) -> Job:
    """`report` is a key of `REPORTS`, `query` holds its filters, and `name` is the file's name."""
    params = {"report": report, "query": query.urlencode(), "name": name, "format": format}
    return _start(Job.Kind.EXPORT, staff, params, b"")


def run_import_job(job: Job) -> dict[str, Any]:
    """Safe to repeat: an import skips the rows that it has already stored."""
    upload = _folder_of(job.id) / "upload"
    kind, options = Import.Kind(job.params["kind"]), job.params["options"]
    answers = Answers(dict(job.params.get("answers", ())), job.params.get("rest", ""))
    options = {**options, "answers": answers, "choices": Choices(**job.params.get("choices", {}))}
    try:
        report = run_import(
            Caller(_asker(job)), kind, upload.read_bytes(), progress=_reporter(job), **options
        )
    except Unreadable as refusal:
        if not refusal.reading.sheets and not refusal.reading.columns:
            raise
        context, result = refusal_context(refusal), {"is_stored": False, "summary": refusal.message}
    else:
        context, result = preview_context(report), {"is_stored": report.is_stored, "summary": report.summary}
    result_file(job).write_text(render_to_string("office/imports/preview.html", context), encoding="utf-8")
    return result


def run_export_job(job: Job) -> dict[str, Any]:
    export = all_reports()[job.params["report"]](_asker(job), QueryDict(job.params["query"]))
    rows = _counted(export, _reporter(job))
    with result_file(job).open("wb") as file:
        if job.params["format"] == "csv":
            file.writelines(csv_chunks(export.header, rows))
        else:
            write_xlsx(file, job.params["name"], export.header, rows)
    return {"file": f"{safe_name(job.params['name'])}.{job.params['format']}"}


def progress_of(job: Job) -> tuple[int, int] | None:
    """The rows done and the estimated total, or None if the cache does not have them."""
    with _if_cache_answers():
        known: tuple[int, int] | None = cache.get(f"progress:{job.id}")
        return known
    return None


def forget_old_transfers() -> int:
    with write_transaction():
        count = Job.objects.filter(kind__in=KINDS, finished_at__lt=clock.now() - KEPT).delete()[0]
    # A new folder may not have its job yet, so only old folders are removed.
    wanted = {str(id) for id in Job.objects.filter(kind__in=KINDS).values_list("id", flat=True)}
    before = (clock.now() - KEPT).timestamp()
    for folder in jobs_folder().iterdir():
        if folder.is_dir() and folder.name not in wanted and folder.stat().st_mtime < before:
            shutil.rmtree(folder)
    return count


def _start(kind: Job.Kind, staff: Staff, params: dict[str, Any], upload: bytes) -> Job:
    params = {**params, "language": translation.get_language()}
    waiting = list(Job.objects.filter(kind__in=KINDS, asked_by=staff, state=Job.State.DUE))
    if same := next((job for job in waiting if job.params == params), None):
        return same
    if len(waiting) >= MOST_WAITING:
        raise Conflict("too_many_jobs", _("Several of your files are still being worked on. Wait for them."))
    id = uuid.uuid4()
    _folder_of(id).mkdir()
    (_folder_of(id) / "upload").write_bytes(upload)
    job = new_job(kind, f"request {id}", id=id, house=staff.house, asked_by=staff, params=params)
    with write_transaction():
        job.save(force_insert=True)
    return job


def _asker(job: Job) -> Staff:
    if not (job.asked_by and job.asked_by.holds(Role.MANAGER)):
        raise Forbidden("forbidden", _("Your role does not allow this."))
    return job.asked_by


def _folder_of(job_id: uuid.UUID) -> Path:
    return jobs_folder() / str(job_id)


def _if_cache_answers() -> contextlib.AbstractContextManager[None]:
    if not settings.REDIS_URL:
        return contextlib.nullcontext()
    from redis import RedisError  # Here, so that a shop without Redis never loads it.

    return contextlib.suppress(RedisError)


def _reporter(job: Job) -> Callable[[int, int], None]:
    def report(done: int, total: int) -> None:
        with _if_cache_answers():
            cache.set(f"progress:{job.id}", (done, total), timeout=600)

    return report


def _counted(export: Export, report: Callable[[int, int], None]) -> Iterator[Row]:
    total = export.size
    for done, row in enumerate(export.exported()):
        if done % ROWS_TO_A_STEP == 0:
            report(done, max(done, total))
        yield row
