import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import transaction

from portal.accounts.actions import ensure_project
from portal.console import TurnmarkCommand
from portal.imports import actions, preview
from portal.imports.management.reading import add_file_arguments, choices_in, opened
from portal.imports.models import Import, State
from portal.imports.spool import spool
from portal.transcripts.queries import held
from portal.ui.templatetags.ui import counted

SHOWN_REJECTIONS = 20


class Command(TurnmarkCommand):
    help = "Import conversations into a dataset."

    def add_arguments(self, parser: CommandParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--project", required=True, help="created if it is new")
        parser.add_argument("--dataset", required=True, help="created if it is new")
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *args: Any, files: list[Path], **options: Any) -> None:
        with transaction.atomic():
            project, uploads = ensure_project(name=options["project"]), []
            for file in opened(files):
                with file:
                    uploads.append(spool(project, file))
            import_run = actions.create_import(
                project=project,
                dataset_name=options["dataset"],
                uploads=uploads,
                choices=choices_in(options),
                by=None,
            )
        self.wait("Importing", import_run, lambda: actions.cancel_import(import_run=import_run))
        problem = import_run.problem
        if import_run.state == State.QUESTIONS:
            hint = preview.look_at(import_run).hint
            actions.end_import(import_run=import_run, state=State.FAILED, problem=problem)
            problem += f" {hint}"
        if import_run.found:
            self.report(import_run, as_json=options["json"])
        if import_run.state != State.DONE:
            raise CommandError(problem or "The import was cancelled.")
        if not (import_run.imported or import_run.duplicates):
            raise CommandError("Every record was rejected.")

    def report(self, import_run: Import, *, as_json: bool) -> None:
        for rejection in import_run.rejections.all()[:SHOWN_REJECTIONS]:
            self.stderr.write(f"Rejected {rejection}")
        if waiting := held(import_run.project).filter(arrivals__import_run=import_run).count():
            self.stderr.write(f"Held for a redaction review: {counted(waiting, 'transcript')}.")
        counts = {
            name: getattr(import_run, name) for name in ("imported", "duplicates", "rejected")
        }
        summary = ", ".join(f"{count:,} {name}" for name, count in counts.items())
        self.stdout.write(json.dumps(counts) if as_json else summary)
