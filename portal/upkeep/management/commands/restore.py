from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from portal.console import TurnmarkCommand
from portal.upkeep.backups import restore


class Command(TurnmarkCommand):
    help = "Restore a backup into an empty installation."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        restore(file)
        self.stderr.write("Restored. Unfinished work goes on once Turnmark runs.")
