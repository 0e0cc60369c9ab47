import hashlib
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from tables.imports.models import PastSeat
from tables.models import Member
from tests.parlor.office.imports.files import take

FILE = "number,name\n3,<b>山田</b>\n".encode()


def upload(client, data, **more):
    fields = {"file": SimpleUploadedFile("a.csv", data), **more}
    return client.post(reverse("office:import-members"), fields, headers={"HX-Request": "true"})


def test_only_the_file_that_was_previewed_is_stored(client, shop):
    client.force_login(shop.manager.staff.user)
    digest = hashlib.sha256(FILE).hexdigest()
    preview = upload(client, FILE).text
    assert digest in preview
    assert "&lt;b&gt;山田" in preview
    upload(client, FILE + b"4,other\n", store=digest)
    assert not Member.objects.exists()
    upload(client, FILE, store=digest)
    assert Member.objects.get().number == 3


@pytest.mark.parametrize("language", ["ja", "en"])
@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_the_samples_import_as_they_are(client, shop, language, format):
    client.force_login(shop.manager.staff.user)
    client.cookies["django_language"] = language
    for name, kind in (("members", "members"), ("games", "games"), ("seats", "games")):
        file = b"".join(client.get(reverse("office:import-sample", args=[name, format])).streaming_content)
        report = take(shop, kind, file)
        assert (report.problems, report.notices) == ([], [])
    assert PastSeat.objects.exclude(member=None).count() == 8


def test_the_command_fails_on_a_bad_row_and_stores_a_good_file(shop, tmp_path):
    file, errors = tmp_path / "members.csv", io.StringIO()

    def run(*options, house=shop.house_id):
        call_command(
            "import_members", file, "--house", str(house), *options, stdout=io.StringIO(), stderr=errors
        )

    with pytest.raises(CommandError, match=r"members\.csv"):
        run()
    file.write_bytes(FILE + b"x,B\n")
    with pytest.raises(CommandError):
        run()
    assert "3行目 (number)" in errors.getvalue()
    file.write_bytes(FILE)
    with pytest.raises(CommandError, match=str(shop.house_id)):
        run(house="1")
    run("--dry-run")
    assert not Member.objects.exists()
    run()
    assert Member.objects.count() == 1
