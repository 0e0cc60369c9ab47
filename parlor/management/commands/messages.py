from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from parlor.translations import review
from parlor.translations.extraction import extract


class Command(BaseCommand):
    help = "Check the Japanese catalogs against the messages in the code and templates."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        action = parser.add_mutually_exclusive_group()
        action.add_argument(
            "--missing",
            nargs="*",
            type=Path,
            metavar="PATH",
            help="print the untranslated messages, of these files and folders or of all, as blank entries",
        )
        action.add_argument("--tidy", action="store_true", help="drop unused entries and doubles that agree")

    def handle(self, *args: Any, missing: list[Path] | None, tidy: bool, **options: Any) -> None:
        for path in missing or ():
            if not path.exists():
                raise CommandError(f"{path} does not exist.")
        uses = extract(missing or review.project_sources())
        if missing is not None:
            self.stdout.write(review.blank_entries(review.missing(uses)), ending="")
            return
        if tidy:
            self.stdout.write(f"Entries dropped: {review.tidy(uses)}")
        problems = sorted(review.problems(uses))
        if problems:
            self.stdout.write("\n".join(problems))
            raise CommandError(f"Problems in the catalogs: {len(problems)}")
        self.stdout.write(f"All {len(uses)} messages are translated.")
