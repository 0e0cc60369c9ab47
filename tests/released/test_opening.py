import json
import lzma

import pytest
from django.db import connection

from tests.proof.server import stores
from tests.released import BACKUP, DATABASE, FIGURES, FOLDER
from tests.support.api_client import holds
from tests.support.processes import manage

RELEASES = sorted(path.parent for path in FOLDER.glob(f"*/{FIGURES}"))
# One process for all the commands, since starting one takes longer than they do.
SCRIPT = """
import json
from django.core.management import call_command
from tests.released.figures import figures
for words in {commands!r}:
    call_command(*words)
print(json.dumps(figures()))
"""

pytestmark = pytest.mark.parametrize("release", RELEASES or [FOLDER / "none"], ids=lambda path: path.name)


def unpacked(packed, target):
    target.write_bytes(lzma.decompress(packed.read_bytes()))
    return str(target)


def check_opening(release, folder, *commands):
    script = SCRIPT.format(commands=[*commands, ["verify"]])
    opened = manage(folder, "shell", "--no-imports", "--command", script, **stores())

    assert opened.returncode == 0, opened.stdout + opened.stderr
    known = json.loads(lzma.decompress((release / FIGURES).read_bytes()))
    assert holds(known, json.loads(opened.stdout.splitlines()[-1]))
    assert known["owner_signs_in"]
    assert known["reports"]
    assert all(report["sales"]["total"] for report in known["reports"].values())


@pytest.mark.skipif(connection.vendor != "sqlite", reason="the database is a SQLite file")
def test_a_released_database_migrates_verifies_and_reports_the_same(release, tmp_path):
    unpacked(release / DATABASE, tmp_path / "parlor.sqlite3")
    check_opening(release, tmp_path, ["migrate"])


@pytest.mark.django_db(transaction=True)
def test_a_released_backup_restores_verifies_and_reports_the_same(release, tmp_path):
    check_opening(release, tmp_path / "data", ["restore", unpacked(release / BACKUP, tmp_path / "backup")])
