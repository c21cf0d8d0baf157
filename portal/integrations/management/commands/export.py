import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from evals import evalhub
from evals.conversation import Conversation
from evals.exports import FORMATS, promptfoo, suite
from evals.rubric import Rubric, TurnRelevancyRubric
from evals.scoring.filters import why_excluded
from portal.accounts.names import find_by_name
from portal.accounts.queries import project_named
from portal.console import TurnmarkCommand
from portal.datasets.models import Dataset
from portal.datasets.queries import dataset_named, exportable, members
from portal.gates import queries
from portal.judges.actions import choose_judge
from portal.rubrics.models import Version
from portal.scripts.actions.live import versions_for
from portal.scripts.queries import scripts_named
from portal.transcripts.queries import settings_of
from portal.ui.templatetags.ui import counted


class Command(TurnmarkCommand):
    help = "Export a dataset's transcripts, or tests that are made of them or of scripts."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("format", choices=[*FORMATS, "pytest", "promptfoo", "evalhub"])
        add("--project", required=True)
        subject = parser.add_mutually_exclusive_group(required=True).add_argument
        subject("--dataset")
        subject("--bot", help="for pytest: play scripts on this live bot")
        add("--script", action="append", default=[], help="with --bot: a slug; by default, all")
        add(
            "--rubric",
            action="append",
            default=[],
            help="a slug, for the version in force, or SLUG@N; may repeat",
        )
        add("--judge", help="for evalhub: the judge that its job names")
        add("--out", type=Path, metavar="DIR", help="instead of standard output")

    def handle(self, *args: Any, format: str, out: Path | None, **options: Any) -> None:
        project = project_named(options["project"])
        versions = [queries.gating_version(project, name) for name in options["rubric"]]
        if format not in FORMATS and not (out and (versions or options["bot"])):
            raise CommandError(f"An export for {format} needs --rubric and --out.")
        try:
            if options["dataset"]:
                dataset = dataset_named(project, options["dataset"])
                self.export_dataset(dataset, format, versions, out, judge=options["judge"])
            elif format == "pytest" and out:
                bot = find_by_name(project.bots.all(), options["bot"])
                scripts = scripts_named(project, options["script"])
                versions = versions_for(scripts=scripts, also=versions)
                self.save(queries.live_suite_of(bot, scripts, versions), out)
            else:
                raise CommandError("Only a pytest suite can play scripts on a bot.")
        except (FileExistsError, NotADirectoryError) as error:
            raise CommandError(f"{error.filename} is in the way. Choose another --out.") from None

    def export_dataset(
        self,
        dataset: Dataset,
        format: str,
        versions: list[Version],
        out: Path | None,
        *,
        judge: str | None,
    ) -> None:
        if format == "pytest" and out:
            self.save(queries.suite_of(dataset, versions), out)
        else:
            conversations = exportable(dataset.project, members(dataset), dataset)
            rubrics = [version.definition for version in versions]
            for name, lines in _files(format, dataset, conversations, rubrics, judge).items():
                self.write(out, name, lines)
        if held := members(dataset).filter(settings_of(dataset.project).held).count():
            self.stderr.write(f"Left out {counted(held, 'transcript')} held for review.")

    def write(self, out: Path | None, name: str, lines: Iterable[str]) -> None:
        if out:
            (path := out / name).parent.mkdir(parents=True, exist_ok=True)
            with path.open("w", encoding="utf-8", newline="") as file:
                file.writelines(lines)
            self.stderr.write(f"Wrote {path}.")
        else:
            for line in lines:
                self.stdout.write(line, ending="")

    def save(self, exported: suite.Suite, out: Path) -> None:
        suite.save(exported, out)
        for part in exported.rubrics:
            cases = counted(len(part.cases), "case")
            self.stderr.write("\n  ".join([f"{part.title}: {cases}", *part.notes]))
        self.stderr.write(f"Wrote {out}. Its README.md says how to run it.")


def _files(
    format: str,
    dataset: Dataset,
    conversations: Iterable[Conversation],
    rubrics: list[Rubric],
    judge: str | None,
) -> dict[str, Iterable[str]]:
    if export := FORMATS.get(format):
        return {f"{dataset.slug}.{export.extension}": export.write(conversations)}
    if any(getattr(r, "applies_when", None) or getattr(r, "needs_support", None) for r in rubrics):
        raise CommandError(f"In {format} there is no applies_when and no needs_support.")
    if format == "promptfoo":
        windowed = [each for each in rubrics if isinstance(each, TurnRelevancyRubric)]
        if windowed != rubrics:
            raise CommandError("promptfoo takes only rubrics of the kind turn_relevancy.")
        return {"promptfooconfig.yaml": promptfoo.write(conversations, windowed)}
    named, rubric = choose_judge(name=judge), rubrics[0]
    job = evalhub.job_for(rubric, name=dataset.slug, model=named.model, url=named.url)
    if not job or len(rubrics) > 1:
        kinds = ", ".join(evalhub.BENCHMARKS.values())
        raise CommandError(f"An EvalHub job takes one rubric, of one of the kinds {kinds}.")
    applicable = (each for each in conversations if not why_excluded(rubric.only_if, each))
    return {
        "test_data/rows.jsonl": evalhub.as_rows(applicable, rubric),
        "job.json": [json.dumps(job, indent=2), "\n"],
    }
