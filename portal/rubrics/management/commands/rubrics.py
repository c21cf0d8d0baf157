from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from portal.accounts.actions import ensure_project
from portal.accounts.names import find_by_name
from portal.accounts.queries import project_named
from portal.console import TurnmarkCommand
from portal.rubrics import queries
from portal.rubrics.actions.files import import_rubrics, parse_rubrics
from portal.transcripts.sanitizing import sanitize_here


class Command(TurnmarkCommand):
    help = "Import or export rubrics as YAML."

    def add_arguments(self, parser: CommandParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        importing = verbs.add_parser("import", help="add rubrics, or new versions of them")
        importing.add_argument("files", nargs="+", type=Path, metavar="FILE")
        importing.add_argument("--project", required=True, help="created if it is new")
        exporting = verbs.add_parser("export", help="print the latest versions")
        exporting.add_argument("--project", required=True)
        exporting.add_argument("--rubric", action="append", help="a slug; by default, all")

    def handle(self, *args: Any, verb: str, project: str, **options: Any) -> None:
        if verb == "import":
            self.import_files(project, options["files"])
        else:
            self.export(project, options["rubric"] or [])

    def import_files(self, name: str, paths: list[Path]) -> None:
        files = [file for path in paths for file in parse_rubrics(path.read_bytes())]
        project = ensure_project(name=name)
        for version in import_rubrics(
            project=project, files=files, sanitize=sanitize_here, by=None
        ):
            self.stdout.write(f"{version.rubric.slug} v{version.number}")

    def export(self, name: str, slugs: list[str]) -> None:
        project = project_named(name)
        chosen = [find_by_name(project.rubrics.all(), slug) for slug in slugs]
        self.stdout.write(
            queries.as_yaml(project, chosen or project.rubrics.filter(is_retired=False))
        )
