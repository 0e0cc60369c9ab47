"""Runs one side of a comparison in a process of its own, so that two sides can take turns.

It needs only the standard library, since a side may live in another environment.
"""

import importlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

ROOT = Path(__file__).resolve().parent.parent


class Ask(Protocol):
    def __call__(self, method: str, *arguments: object) -> Any: ...


@contextmanager
def worker(target: str, *arguments: object, python: str | Path = sys.executable) -> Iterator[Ask]:
    """Make `module:Class` with these arguments in a new process, and call its methods by name."""
    command = [python, "-m", "benchmarks.workers", target, json.dumps(arguments)]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as side:

        def ask(method: str, *arguments: object) -> Any:
            assert side.stdin
            assert side.stdout
            print(json.dumps([method, arguments]), file=side.stdin, flush=True)
            if not (answer := side.stdout.readline()):
                raise SystemExit(f"{target} stopped during {method}.")
            return json.loads(answer)

        yield ask


def load_average() -> str:
    return f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def _answer_requests(target: str, arguments: str) -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    module, name = target.split(":")
    side = getattr(importlib.import_module(module), name)(*json.loads(arguments))
    for line in sys.stdin:
        method, given = json.loads(line)
        print(json.dumps(getattr(side, method)(*given)), file=answers, flush=True)


if __name__ == "__main__":
    _answer_requests(*sys.argv[1:])
