"""Starting Parlor as its users do: real processes, on scratch folders and loopback."""

import contextlib
import http.client
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.utils import translation

from parlor import cli
from parlor.config.data_folder import data_folder, demo_folder, secret_key
from tests.support.processes import CHECKOUT, SERVE, environment, manage
from tests.support.serving import running

LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or permissions")


def query(folder, sql):
    with contextlib.closing(sqlite3.connect(folder / "parlor.sqlite3")) as database, database:
        return database.execute(sql).fetchall()


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    assert manage(folder, "migrate").returncode == 0
    return folder


@pytest.fixture
def folder(migrated, tmp_path):
    return shutil.copytree(migrated, tmp_path / "data")


@posix_only
def test_serve_goes_from_nothing_to_a_set_up_link_and_stops_cleanly(tmp_path):
    with running(tmp_path / "new") as (server, printed):
        site, setup_link = re.findall(r"http://\S+", printed)
        assert LOOPBACK.open(site + "healthz").status == 200
        assert LOOPBACK.open(site + "static/django_htmx/django-htmx.js").status == 200
        assert setup_link.startswith(site)
        assert setup_link != site

        server.send_signal(signal.SIGTERM)

        assert server.wait(timeout=30) == 0
        assert server.stdout.read() == "Parlor has stopped.\n"
    assert query(tmp_path / "new", "PRAGMA journal_mode") == [("wal",)]


def test_serve_puts_back_a_missing_trigger_and_says_so(folder):
    listing = "SELECT name FROM sqlite_master WHERE type = 'trigger' ORDER BY name"
    triggers = query(folder, listing)
    query(folder, f"DROP TRIGGER {triggers[0][0]}")

    with running(folder) as (_, printed):
        assert triggers[0][0] in printed
        assert query(folder, listing) == triggers


def test_serve_refuses_data_from_a_newer_version(folder):
    query(folder, "INSERT INTO django_migrations (app, name, applied) VALUES ('ledger', '9999_later', '')")

    done = manage(folder, *SERVE)

    assert done.returncode == 1
    assert "newer version" in done.stderr


def test_serve_names_a_damaged_database_and_leaves_it_as_it_is(tmp_path):
    database = tmp_path / "parlor.sqlite3"
    database.write_text("not a database " * 100)

    done = manage(tmp_path, *SERVE, PARLOR_LANGUAGE="")

    assert f"データベース {database.resolve()} を使えません" in done.stderr
    assert "Traceback" not in done.stderr
    assert database.read_text() == "not a database " * 100


def test_serve_says_when_the_port_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken, translation.override("en"):
        port = taken.getsockname()[1]
        with pytest.raises(CommandError, match=f"Port {port} is in use"):
            call_command("serve", host="127.0.0.1", port=port)


def test_behind_a_proxy_its_headers_are_believed_and_otherwise_they_are_not(folder):
    def ask(printed):
        connection = http.client.HTTPConnection(re.search(r"http://([^/]+)", printed)[1], timeout=60)
        with contextlib.closing(connection):
            connection.request(
                "GET", "/sign-in/", headers={"Host": "localhost", "X-Forwarded-Proto": "https"}
            )
            answer = connection.getresponse()
            return answer.status, "Secure" in answer.headers["Set-Cookie"]

    with running(folder, PARLOR_HTTPS_HOSTS="parlor.example") as (_, printed):
        assert ask(printed) == (200, True)
    with running(folder) as (_, printed):
        assert ask(printed) == (200, False)


def test_serve_refuses_an_impossible_port():
    with pytest.raises(CommandError, match="65535"):
        call_command("serve", host="127.0.0.1", port=80000)


def test_settle_creates_no_data_folder(tmp_path):
    done = manage(tmp_path / "data", "settle", "no-rate", "40000", "30000", "20000", "10000")

    assert done.returncode == 0, done.stderr
    assert not (tmp_path / "data").exists()


def test_an_unusable_data_folder_is_named(tmp_path):
    (tmp_path / "file").touch()

    done = manage(tmp_path / "file", "migrate")

    assert "PARLOR_DATA_DIR" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_database_other_than_postgresql_is_refused(tmp_path):
    assert "postgres://" in manage(tmp_path, "migrate", DATABASE_URL="sqlite:///other.db").stderr


@pytest.mark.parametrize("named", [False, True])
def test_the_demo_shares_nothing_with_the_real_installation_unless_a_folder_is_named(
    named, monkeypatch, tmp_path
):
    monkeypatch.setenv("PARLOR_DATA_DIR", str(tmp_path) if named else "")
    monkeypatch.setenv("DATABASE_URL", "postgres:///real")
    monkeypatch.setenv("REDIS_URL", "redis:///1")
    before = data_folder()

    cli.keep_demo_apart()

    assert data_folder() == (tmp_path if named else demo_folder()).resolve()
    assert (data_folder() == before) is named
    assert ("DATABASE_URL" in os.environ, "REDIS_URL" in os.environ) == (named, named)


@posix_only
def test_starting_together_makes_one_private_secret_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(secret_key, [tmp_path / "data"] * 8))

    assert keys == {secret_key(tmp_path / "data")} != {secret_key(tmp_path / "other")}
    assert len(keys.pop()) >= 50
    assert (tmp_path / "data" / "secret-key").stat().st_mode & 0o777 == 0o600


def test_manage_py_builds_its_environment_once_and_again_when_the_requirements_change(tmp_path):
    """Run on a tiny project with no requirements, so that nothing is downloaded."""
    shutil.copy(CHECKOUT / "manage.py", tmp_path)
    (tmp_path / "parlor").mkdir()
    (tmp_path / "parlor" / "cli.py").write_text("import sys\ndef main(): print(sys.prefix, input())")
    requirements = tmp_path / "requirements.txt"
    requirements.write_text("")
    answer = f"{tmp_path.resolve() / '.venv'} piped\n"

    def run(_=None):
        outside_any_venv = [sys._base_executable, tmp_path / "manage.py"]
        env = environment(tmp_path, PIP_NO_INDEX="1")
        return subprocess.run(outside_any_venv, input="piped", env=env, capture_output=True, text=True)

    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(run, range(2)))
    assert [done.stdout for done in together] == [answer, answer]
    assert sum("Installing" in done.stderr for done in together) == 1
    assert run().stderr == ""

    requirements.write_text("./absent")
    failed = run()
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "The install failed" in failed.stderr

    requirements.write_text("")
    recovered = run()
    assert "Installing" in recovered.stderr
    assert recovered.stdout == answer


def test_a_started_server_has_not_loaded_what_a_shop_seldom_needs(folder):
    with running(folder, PYTHONPROFILEIMPORTTIME="1") as (_, printed):
        loaded = set(re.findall(r"^import time:.*\| +(\w+)", printed, re.MULTILINE))
    assert {"django", "uvicorn", "rest_framework"} <= loaded
    assert not loaded & {"apprise", "bs4", "celery", "openpyxl", "redis", "xlsxwriter"}
