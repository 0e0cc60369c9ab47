"""Damaged and missing files, met by real processes."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from django.db import connection
from django.urls import reverse

from parlor.config.data_folder import damaged_key_file, secret_key
from tests.parlor.backups.cast import query
from tests.parlor.backups.test_moving import succeeds
from tests.parlor.backups.test_office import sign_in, warning
from tests.support.processes import SERVE, manage

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="is about SQLite's files")

SHOP = """
from parlor.backups import retention
from tables.houses.administration import revoke_api_token
from tables.houses.api_tokens import issue_api_token
from tests.support.shop import Shop
from django.core.management import call_command
call_command("migrate", verbosity=0)
shop = Shop().open()
shop.member("Yamada", phone="090-1234-5678")
token = issue_api_token(shop.owner, name="leaked")
retention.back_up(retention.Reason.ROUTINE)
call_command("verify")
revoke_api_token(shop.owner, token_id=token["id"])
"""
EDIT = """
from django.test import RequestFactory
from parlor.web.errors import server_error
from tables.models import Member
try:
    Member.objects.update(phone="")
except Exception:
    print(server_error(RequestFactory().post("/api/")).text)
"""
WRITE_VERSION, PAGE_SIZE = 18, 4096


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    succeeds(folder, "shell", "--no-imports", "--command", SHOP)
    # So that what a test looks for is found in a row, and not in a page's unused space.
    with closing(sqlite3.connect(folder / "parlor.sqlite3")) as file:
        file.execute("VACUUM")
    return folder


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built, tmp_path / "pc")


def flip(folder, text, bit):
    data = bytearray((folder / "parlor.sqlite3").read_bytes())
    # Even after a vacuum, the first page's unused space may hold an old copy of a definition.
    data[data.index(text, 0 if data.startswith(text) else PAGE_SIZE)] ^= 1 << bit
    (folder / "parlor.sqlite3").write_bytes(data)


def backup_in(folder):
    return next(folder.glob("backups/parlor-*"))


@pytest.mark.parametrize(
    ("text", "bit", "named"),
    [
        (b"090-1234-5678", 0, "tables_member"),
        (b"card = 300", 1, "tables_ruleversion"),
        (b'{"amount": 50000}', 7, "Entry 1"),
        (b"varchar(60) NOT NULL", 0, "definitions"),
        (b'CREATE TABLE "tables_member"', 7, "cannot be read"),
        (b"SQLite format 3", 0, "not a database"),
    ],
)
def test_verify_names_a_flipped_bit_and_the_last_sound_backup(folder, text, bit, named):
    flip(folder, text, bit)

    done = manage(folder, "verify")

    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert named in done.stdout
    assert str(backup_in(folder)) in done.stderr


def test_a_header_that_forbids_writing_is_named_and_restored_over(folder):
    data = bytearray((folder / "parlor.sqlite3").read_bytes())
    data[WRITE_VERSION] ^= 1
    (folder / "parlor.sqlite3").write_bytes(data)

    assert "cannot be written to" in manage(folder, "verify").stdout
    assert "stays revoked" in succeeds(folder, "restore", backup_in(folder))


def test_a_write_that_meets_damage_says_so(folder):
    flip(folder, b"090-1234-5678", 0)

    assert "database is damaged" in succeeds(folder, "shell", "--no-imports", "--command", EDIT)


def test_a_backup_and_a_restore_keep_a_damaged_value_as_it_now_reads(folder, tmp_path):
    flip(folder, b"090-1234-5678", 0)

    assert "from a damaged database" in manage(folder, "backup", str(tmp_path / "now")).stderr

    assert succeeds(folder, "restore", tmp_path / "now").endswith("no faults.\n")


def test_a_restore_over_a_damaged_file_carries_forward_what_it_can_read(folder):
    flip(folder, b"090-1234-5678", 0)

    said = succeeds(folder, "restore", backup_in(folder))

    assert ("“leaked” stays revoked" in said, "may have been missed" in said) == (True, True)
    assert query(folder / "parlor.sqlite3", "SELECT phone FROM tables_member") == [("090-1234-5678",)]


@pytest.mark.parametrize("lose", ["emptied", "deleted", "started anew"])
def test_a_lost_database_does_not_start_as_a_new_shop_beside_its_backups(folder, lose):
    database = folder / "parlor.sqlite3"
    database.write_bytes(b"") if lose == "emptied" else database.unlink()
    if lose == "started anew":
        succeeds(folder, "migrate")
        (folder / "secret-key").unlink()

    for words in (SERVE, ["verify"]):
        done = manage(folder, *words)
        assert (done.returncode, f'restore "{backup_in(folder)}"' in done.stderr) == (1, True)

    assert "work again" in succeeds(folder, "restore", backup_in(folder))


@pytest.mark.parametrize("contents", [b"", b" \n", b"\0" * 67, b"abc\xe3def"])
def test_a_damaged_secret_key_is_replaced_and_said_once(tmp_path, capsys, contents):
    (tmp_path / "secret-key").write_bytes(contents)

    key = secret_key(tmp_path)

    assert (len(key) >= 50, secret_key(tmp_path)) == (True, key)
    assert capsys.readouterr().err.count("a new key was made") == 1
    assert damaged_key_file(tmp_path).read_bytes() == contents


def test_the_office_warns_of_a_new_key_until_the_operator_dismisses_it(shop, client, rf, data_dir):
    (data_dir / "secret-key").touch()
    secret_key(data_dir)
    sign_in(client, shop.owner)

    assert "secret key" in warning(rf, shop.manager)
    assert "Dismiss this notice" in client.get(reverse("office:backups")).text
    client.post(reverse("office:accept-new-key"))
    assert warning(rf, shop.manager) == ""
