"""The launcher as an owner uses it: real processes, on scratch folders and loopback."""

import configparser
import contextlib
import os
import plistlib
import re
import shlex
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from parlor.launcher.autostart import desktop_entry, launch_agent
from tests.parlor.backups.cast import back_up_and_copy, encrypting_to, query
from tests.parlor.office.recovery.test_restarting import until
from tests.support.processes import CHECKOUT

slow = pytest.mark.slow


@slow
def test_double_clicks_start_one_server_and_lead_from_the_set_up_to_the_desk(any_computer):
    computer = any_computer
    with ThreadPoolExecutor(2) as pool:
        windows = list(pool.map(computer.double_click, ["0\n", "0\n"]))

    said = "".join(window.stdout + window.stderr for window in windows)
    assert said.count("Starting Parlor") == said.count("Parlor を起動しています") == 1, said
    setup = computer.opened[-1]
    assert 'id="house-form"' in computer.fetch(setup)
    assert setup.removeprefix(computer.site) not in computer.log + said

    assert computer.run("create_house", "--name", "A", "--profile", "no-rate", "--json").returncode == 0
    computer.double_click("0\n")
    assert computer.opened[-1] == computer.site + "/"
    assert "ログイン" in computer.fetch(computer.opened[-1])

    computer.double_click("what?\n ２ \n0\n")
    assert "パスワード" in computer.fetch(computer.opened[-1])
    assert "/recovery/" in computer.opened[-1]

    assert "Parlor has stopped." in computer.double_click("9\n0\n").stdout
    assert not computer.is_answering()
    assert computer.log.splitlines()[-1] == "Parlor を停止しました。"
    assert "Traceback" not in computer.log


@slow
def test_a_busy_port_is_named_and_the_menu_changes_it(computer):
    with socket.create_server(("127.0.0.1", 0)) as free:
        other = free.getsockname()[1]
    with socket.create_server(("127.0.0.1", computer.port)):
        said = computer.double_click(f"5\nabc\n\n5\n{other}\n\n0\n").stdout

    assert f"ポート{computer.port}" in said
    assert "could not start" in said
    assert "from 1 to 65535" in said
    [setup] = computer.opened
    assert setup.startswith(f"http://127.0.0.1:{other}/")
    assert "Stop Parlor before" in computer.launch("open", "--port", str(computer.port)).stderr


@slow
def test_a_damaged_database_is_restored_in_the_browser_and_the_new_server_can_be_stopped(
    computer, live_shop, tmp_path
):
    live_shop.member("常連")
    key = encrypting_to(tmp_path / "USB メモリ")
    [copy] = back_up_and_copy()
    (computer.data / "parlor.sqlite3").write_text("not a database " * 100)
    browser = requests.Session()
    browser.trust_env = False

    assert "cannot be read" in computer.launch("start").stdout
    browser.get(computer.opened[-1], timeout=60)
    form = browser.get(
        f"{computer.site}/setup/recovery/restore/", params={"place": copy.path.parent}, timeout=60
    )
    token = re.search(r'"csrfmiddlewaretoken" value="(\w+)"', form.text)[1]
    typed = {"csrfmiddlewaretoken": token, "file": copy.path, "key": key, "is_understood": "on"}
    with contextlib.suppress(requests.ConnectionError):
        browser.post(form.url, typed, timeout=60)

    until(lambda: browser.get(f"{computer.site}/healthz", timeout=120).status_code == 200)
    assert query(computer.data / "parlor.sqlite3", "SELECT name FROM tables_member") == [("常連",)]
    assert computer.launch("stop").returncode == 0
    assert not computer.is_answering()
    assert computer.log.splitlines()[-1] == "Parlor を停止しました。"


def boot_commands(computer):
    if sys.platform == "win32":
        import winreg

        with winreg.CreateKey(
            winreg.HKEY_CURRENT_USER, r"Software\Microsoft\Windows\CurrentVersion\Run"
        ) as key:
            lines = [winreg.EnumValue(key, index)[1] for index in range(winreg.QueryInfoKey(key)[1])]
        return [line for line in lines if str(computer.data) in line]
    agents = [
        plistlib.loads(path.read_bytes())["ProgramArguments"] for path in computer.home.rglob("*.plist")
    ]
    return agents + [command_in(path.read_text()) for path in computer.home.rglob("*.desktop")]


def command_in(entry):
    parser = configparser.ConfigParser()
    parser.read_string(entry)
    return shlex.split(parser["Desktop Entry"]["Exec"].replace("\\\\", "\\"))


@slow
def test_what_runs_at_boot_serves_the_same_records_without_a_browser(any_computer):
    computer = any_computer
    assert (turned_on := computer.launch("boot-on")).returncode == 0, turned_on.stderr
    [command] = boot_commands(computer)
    at_boot = {name: value for name, value in computer.environment.items() if name != "PARLOR_DATA_DIR"}

    subprocess.run(command, env=at_boot, cwd=computer.home, capture_output=True, check=True, timeout=600)

    assert computer.is_answering()
    assert computer.opened == []
    assert "Turn off starting at boot" in computer.double_click("3\n0\n").stdout
    assert boot_commands(computer) == []


def test_start_up_entries_keep_awkward_paths_whole():
    command = ["/home/山田 太郎/100%/python", 'a "b" & <c>\\d']

    assert command_in(desktop_entry("Parlor", command)) == command
    assert plistlib.loads(launch_agent("Parlor", command).encode())["ProgramArguments"] == command


@slow
@pytest.mark.skipif(os.name != "posix", reason="a shell script")
def test_the_launcher_for_macos_finds_python_and_the_checkout(computer):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    command = [CHECKOUT / "deploy" / "macos" / "Parlor.command", "log"]

    done = subprocess.run(
        command,
        env={**computer.environment, "PATH": path},
        cwd=computer.home,
        capture_output=True,
        timeout=120,
    )

    assert str(computer.data / "parlor.log") in done.stdout.decode()
