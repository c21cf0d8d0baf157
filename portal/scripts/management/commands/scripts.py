from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from evals.scripts import files
from portal.accounts.actions import ensure_project
from portal.accounts.queries import project_named
from portal.console import TurnmarkCommand
from portal.scripts.actions.writing import import_scripts
from portal.scripts.queries import scripts_named


class Command(TurnmarkCommand):
    help = "Import or export scripts as YAML."

    def add_arguments(self, parser: CommandParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        importing = verbs.add_parser(
            "import", help="add scripts, or replace those of the same name"
        )
        importing.add_argument("file", type=Path, metavar="FILE")
        importing.add_argument("--project", required=True, help="created if it is new")
        exporting = verbs.add_parser("export", help="print them")
        exporting.add_argument("--project", required=True)
        exporting.add_argument(
            "--script", action="append", default=[], help="a slug; by default, all"
        )

    def handle(self, *args: Any, verb: str, project: str, **options: Any) -> None:
        if verb == "import":
            data = options["file"].read_bytes()
            for script in import_scripts(project=ensure_project(name=project), data=data):
                self.stdout.write(script.slug)
        else:
            scripts = scripts_named(project_named(project), options["script"])
            self.stdout.write(files.dump(script.definition for script in scripts))
