from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from portal.console import TurnmarkCommand
from portal.upkeep.backups import back_up


class Command(TurnmarkCommand):
    help = "Save everything in one file. It is safe while Turnmark runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="such as turnmark.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.exists() or not file.parent.is_dir():
            raise CommandError(f"Name a new file, in a folder that exists. {file} is not one.")
        back_up(file)
        self.stderr.write(f"Wrote {file}. Keep it as safe as the database itself.")
