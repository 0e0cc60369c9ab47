"""Compiles the Japanese catalogs into the wheel, since an installed package may be read-only."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogs(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        catalogs = runpy.run_path(str(Path(self.root, "parlor", "translations", "catalogs.py")))
        catalogs["compile_if_stale"]()
        # Git ignores the compiled file, so the build would leave it out.
        build_data["artifacts"].append("parlor/locale/*/LC_MESSAGES/django.mo")
