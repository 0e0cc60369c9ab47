"""Finds the messages that Python code and templates ask to have translated."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from django.utils.translation.template import templatize

# What each function's leading arguments are. The `_lazy` forms take the same.
SIGNATURES = {
    "_": ("text",),
    "gettext": ("text",),
    "gettext_noop": ("text",),
    "ngettext": ("text", "plural"),
    "pgettext": ("context", "text"),
    "npgettext": ("context", "text", "plural"),
}
TEMPLATE_SUFFIXES = {".html", ".txt", ".svg"}
STRING = r"""u?(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
TEMPLATE_CALL = re.compile(rf"\b(?:n?p?gettext|_)\((?:{STRING}|count|[, ])+\)")


class MessageId(NamedTuple):
    context: str | None
    text: str

    def __str__(self) -> str:
        return f"{self.text!r} (context {self.context!r})" if self.context else repr(self.text)


@dataclass(frozen=True)
class Use:
    id: MessageId
    plural: str | None
    path: Path
    line: int


def extract(paths: Iterable[Path]) -> dict[MessageId, Use]:
    """Each message in these files and folders, with its first use, or a plural use if it has one."""
    found: dict[MessageId, Use] = {}
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            for use in _uses_in(file):
                if use.id not in found or (use.plural and not found[use.id].plural):
                    found[use.id] = use
    return found


def _uses_in(path: Path) -> Iterator[Use]:
    if path.suffix == ".py":
        yield from _calls(path.read_text(encoding="utf-8"), path, first_line=1)
    elif path.suffix in TEMPLATE_SUFFIXES:
        # Django rewrites a template as gettext calls among filler, line for line.
        rewritten = templatize(path.read_text(encoding="utf-8"), origin=str(path))
        for number, line in enumerate(rewritten.split("\n"), 1):
            for call in TEMPLATE_CALL.findall(line):
                yield from _calls(call, path, first_line=number)


def _calls(code: str, path: Path, first_line: int) -> Iterator[Use]:
    calls = [node for node in ast.walk(ast.parse(code, str(path))) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")
        roles = SIGNATURES.get(name.removesuffix("_lazy"), ())
        literals = {
            role: argument.value
            for role, argument in zip(roles, call.args, strict=False)
            if isinstance(argument, ast.Constant) and isinstance(argument.value, str)
        }
        if literals.get("text") and len(literals) == len(roles):
            id = MessageId(literals.get("context"), literals["text"])
            yield Use(id, literals.get("plural"), path, first_line + call.lineno - 1)
