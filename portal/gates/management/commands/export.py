from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from evals.exports import FORMATS, Export, suite
from portal.accounts.queries import project_named
from portal.console import TurnmarkCommand
from portal.datasets.models import Dataset
from portal.datasets.queries import dataset_named, exportable, members
from portal.gates import queries
from portal.transcripts.queries import settings_of
from portal.ui.templatetags.ui import counted


class Command(TurnmarkCommand):
    help = "Export a dataset's transcripts, or a pytest suite made of them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("format", choices=[*FORMATS, "pytest"])
        parser.add_argument("--project", required=True)
        parser.add_argument("--dataset", required=True)
        parser.add_argument(
            "--rubric",
            action="append",
            help="for pytest: a slug, for the version in force, or SLUG@N; may repeat",
        )
        parser.add_argument("--out", type=Path, metavar="DIR", help="instead of standard output")

    def handle(self, *args: Any, out: Path | None, **options: Any) -> None:
        project = project_named(options["project"])
        dataset = dataset_named(project, options["dataset"])
        try:
            if options["format"] == "pytest":
                self.write_suite(dataset, options["rubric"], out)
            else:
                self.write_transcripts(dataset, FORMATS[options["format"]], out)
        except (FileExistsError, NotADirectoryError) as error:
            raise CommandError(f"{error.filename} is in the way. Choose another --out.") from None
        if held := members(dataset).filter(settings_of(project).held).count():
            self.stderr.write(f"Left out {counted(held, 'transcript')} held for review.")

    def write_transcripts(self, dataset: Dataset, export: Export, out: Path | None) -> None:
        lines = export.write(exportable(dataset.project, members(dataset), dataset))
        if out:
            out.mkdir(parents=True, exist_ok=True)
            path = out / f"{dataset.slug}.{export.extension}"
            with path.open("w", encoding="utf-8", newline="") as file:
                file.writelines(lines)
            self.stderr.write(f"Wrote {path}.")
        else:
            for line in lines:
                self.stdout.write(line, ending="")

    def write_suite(self, dataset: Dataset, rubrics: list[str] | None, out: Path | None) -> None:
        if not (rubrics and out):
            raise CommandError("A pytest suite needs --rubric and --out.")
        versions = [queries.gating_version(dataset.project, name) for name in rubrics]
        exported = queries.suite_of(dataset, versions)
        suite.save(exported, out)
        for part in exported.rubrics:
            cases = counted(len(part.cases), "case")
            self.stderr.write("\n  ".join([f"{part.title}: {cases}", *part.notes]))
        self.stderr.write(f"Wrote {out}. Its README.md says how to run it.")
