from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from evals.exports import FORMATS
from portal.accounts.queries import project_named
from portal.console import TurnmarkCommand
from portal.datasets import queries
from portal.transcripts.queries import settings_of
from portal.ui.templatetags.ui import counted


class Command(TurnmarkCommand):
    help = "Export a dataset's transcripts."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("format", choices=list(FORMATS))
        parser.add_argument("--project", required=True)
        parser.add_argument("--dataset", required=True)
        parser.add_argument("--out", type=Path, metavar="DIR", help="instead of standard output")

    def handle(self, *args: Any, out: Path | None, **options: Any) -> None:
        project = project_named(options["project"])
        dataset = queries.dataset_named(project, options["dataset"])
        export, transcripts = FORMATS[options["format"]], queries.members(dataset)
        lines = export.write(queries.exportable(project, transcripts, dataset))
        if out:
            out.mkdir(parents=True, exist_ok=True)
            path = out / f"{dataset.slug}.{export.extension}"
            with path.open("w", encoding="utf-8", newline="") as file:
                file.writelines(lines)
            self.stderr.write(f"Wrote {path}.")
        else:
            for line in lines:
                self.stdout.write(line, ending="")
        if held := transcripts.filter(settings_of(project).held).count():
            self.stderr.write(f"Left out {counted(held, 'transcript')} held for review.")
