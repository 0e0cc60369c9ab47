"""The disk fills under a running server, and is then cleared.

A limit on the server's file size stands in for the disk. `PROOF_SMALL_DISK` names an empty folder on a small
file system of its own, which is then really filled.
"""

import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.db import connection

from tests.proof.server import Server
from tests.proof.terminals import Tally, Terminal

SMALL_DISK = os.environ.get("PROOF_SMALL_DISK")
ROOM, LARGEST_DISK = 400_000, 64 * 1024 * 1024

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's disk is not the server's"),
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process that is running"),
]


@contextmanager
def nearly_full(server):
    if SMALL_DISK:
        disk = shutil.disk_usage(server.folder)
        assert disk.total <= LARGEST_DISK, "PROOF_SMALL_DISK must be a file system of at most 64 MB."
        with tempfile.TemporaryFile(dir=server.folder, buffering=0) as ballast:
            ballast.write(bytes(disk.free - ROOM))
            yield
    else:
        import resource

        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (ROOM, usual[1]))
        yield
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)


def test_a_full_disk_is_named_loses_nothing_and_needs_no_restart(shop):
    terminal = Terminal(shop, 0)
    tally = Tally(shop, [terminal])

    with tempfile.TemporaryDirectory(dir=SMALL_DISK) as folder, Server(Path(folder)) as server:
        with nearly_full(server):
            answers = [terminal.send_next(server) for _request in range(20)]
            status, refusal = answers[-1]
            assert (status, refusal["code"]) == (507, "disk_full")
            assert "was not saved" in refusal["detail"]
            assert {status for status, _answer in answers} <= {200, 201, 507}
            assert tally.posted
            assert tally.surplus(server) == (0, 0, 0)

        for _request in range(4):
            assert terminal.send_next(server)[0] in (200, 201)
        tally.check_each_entry(server)
        server.kill()
        server.verify()
