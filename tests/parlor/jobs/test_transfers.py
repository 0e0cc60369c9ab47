import hashlib
import io
import subprocess
import sys
from datetime import timedelta

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from parlor.jobs import transfers
from parlor.jobs.running import run_due_jobs
from tables.core import clock
from tables.models import Job, Member, Staff

HTMX = {"HX-Request": "true"}
MEMBERS = "会員番号,氏名\n7,見本 一郎\n8,<b>見本</b>\n".encode()


@pytest.fixture
def manager(shop, client, monkeypatch):
    monkeypatch.setattr(transfers, "LONG_IMPORT_BYTES", 0)
    monkeypatch.setattr(transfers, "LONG_EXPORT_ROWS", 0)
    client.force_login(shop.manager.staff.user, "django.contrib.auth.backends.ModelBackend")
    return client


def upload(client, data, **fields):
    file = SimpleUploadedFile("members.csv", data)
    return client.post(reverse("office:import-members"), {"file": file, **fields}, headers=HTMX)


def poll(client, job):
    return client.get(reverse("office:import-progress", args=[job.id]), headers=HTMX)


def test_a_long_import_is_previewed_and_stored_by_jobs_and_a_repeat_adds_nothing(manager):
    assert "every 1s" in upload(manager, MEMBERS).text
    upload(manager, MEMBERS)
    checking = Job.objects.get()
    run_due_jobs()
    preview = poll(manager, checking).text
    assert ("&lt;b&gt;見本" in preview, Member.objects.count()) == (True, 0)
    assert transfers.progress_of(checking) == (2, 2)

    upload(manager, MEMBERS, store=hashlib.sha256(MEMBERS).hexdigest())
    storing = Job.objects.get(state="due")
    run_due_jobs()
    assert poll(manager, storing)["HX-Refresh"] == "true"
    # As if it had been killed after storing, before it was marked done.
    Job.objects.filter(pk=storing.pk).update(state="due")
    run_due_jobs()

    assert sorted(Member.objects.values_list("number", flat=True)) == [7, 8]


def test_a_job_that_is_refused_or_keeps_being_killed_says_why(manager, shop):
    upload(manager, "会員番号,氏名\n".encode())
    empty = Job.objects.get()
    upload(manager, MEMBERS)
    Job.objects.exclude(pk=empty.pk).update(attempts=3)
    run_due_jobs()

    assert 'role="alert"' in poll(manager, empty).text
    assert "中断" in Job.objects.exclude(pk=empty.pk).get(state="failed").error


def test_someone_removed_while_their_import_waits_imports_nothing(manager, shop):
    upload(manager, MEMBERS, store=hashlib.sha256(MEMBERS).hexdigest())
    Staff.objects.filter(pk=shop.manager.staff.pk).update(is_active=False)
    run_due_jobs()

    assert (Job.objects.get().state, Member.objects.count()) == ("failed", 0)


def test_one_person_cannot_queue_files_without_end(manager):
    answers = [upload(manager, MEMBERS + b"\n" * blank).text for blank in range(transfers.MOST_WAITING + 1)]

    assert Job.objects.count() == transfers.MOST_WAITING
    assert 'role="alert"' in answers[-1]


def test_a_long_export_is_the_same_file_and_only_its_asker_gets_it(manager, shop, monkeypatch):
    shop.party()
    address = reverse("office:report-visits")
    pages = {format: manager.get(address, {"format": format}).url for format in ("csv", "xlsx")}
    assert manager.get(pages["csv"] + "file/").status_code == 404
    assert "every 1s" in manager.get(pages["csv"]).text
    run_due_jobs()
    monkeypatch.setattr(transfers, "LONG_EXPORT_ROWS", 100)

    assert pages["csv"] + "file/" in manager.get(pages["csv"], headers=HTMX).text
    assert (
        manager.get(pages["csv"] + "file/").getvalue() == manager.get(address, {"format": "csv"}).getvalue()
    )
    sheet = openpyxl.load_workbook(io.BytesIO(manager.get(pages["xlsx"] + "file/").getvalue())).active
    assert any("会員D" in row for row in sheet.values)
    manager.force_login(shop.owner.staff.user, "django.contrib.auth.backends.ModelBackend")
    assert manager.get(pages["csv"] + "file/").status_code == 404


def test_files_that_name_people_are_gone_after_a_day(manager):
    upload(manager, MEMBERS)
    run_due_jobs()
    result = transfers.result_file(Job.objects.get())

    assert (transfers.forget_old_transfers(), result.exists()) == (0, True)
    with clock.set_to(clock.now() + timedelta(hours=25)):
        assert (transfers.forget_old_transfers(), result.parent.exists()) == (1, False)


def test_a_process_that_serves_no_page_knows_every_report():
    code = "import django; django.setup(); from parlor.jobs import transfers; print(*transfers.all_reports())"
    found = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)

    reverse("office:reports")
    assert set(found.stdout.split()) == set(transfers.REPORTS) >= {"visits", "journal"}
