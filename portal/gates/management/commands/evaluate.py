import math
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any, TextIO

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from evals.gating import Outcome, one_line, worst
from portal.accounts.queries import project_named
from portal.console import TurnmarkCommand
from portal.datasets.queries import dataset_named
from portal.embedded import local_judge
from portal.environment import SetupError
from portal.gates import actions, queries, reports
from portal.gates.checks import Bar, Check
from portal.gates.management.arguments import seconds, share
from portal.judges.actions import choose_judge
from portal.judges.models import Judge, Source
from portal.rubrics.queries import version_named
from portal.runs import exports
from portal.runs.actions import cancel_run, start_run
from portal.runs.models import Run, State
from portal.runs.reports import reports_of
from portal.work.progress import Progress


@dataclass
class Timed:
    """A run that is ended when it is looked at after its deadline."""

    run: Run
    deadline: float

    @property
    def progress(self) -> Progress | None:
        return self.run.progress

    def refresh_from_db(self) -> None:
        if time.monotonic() > self.deadline:
            actions.call_time(run=self.run)
        self.run.refresh_from_db()


class Command(TurnmarkCommand):
    help = "Score a dataset by rubrics, and wait for the results."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--project", required=True)
        add("--dataset", required=True)
        add(
            "--rubric",
            required=True,
            action="append",
            help="a slug, for its latest version (with --gate, approved), or SLUG@N; may repeat",
        )
        add("--judge", help="a judge's slug, or local")
        add("--repeats", type=int, default=1, metavar="N")
        add("--afresh", action="store_true", help="reuse no earlier verdict")
        add("--json", action="store_true", help="print every result as JSON")
        add("--junit", type=Path, metavar="FILE", help="write JUnit XML")
        add("--summary", type=Path, metavar="FILE", help="write a Markdown summary")
        add("--time-limit", type=seconds, metavar="TIME", help="such as 10m; the rest is unscored")
        add("--min-pass-rate", type=share, metavar="RATE", help="fail only below it, such as 0.9")
        against = parser.add_mutually_exclusive_group().add_argument
        against("--baseline", type=int, metavar="RUN", help="fail only if worse than that run")
        against("--gate", action="store_true", help="require each transcript's expected verdict")

    def handle(self, *args: Any, **options: Any) -> None:
        with ExitStack() as files:
            # Opened first: a bad path then costs no call, and an earlier report cannot linger.
            junit, summary = (
                files.enter_context(self.opened(options[name])) for name in ("junit", "summary")
            )
            try:
                run, checks = self.score(options)
            except (ValidationError, CommandError, SetupError) as error:
                problem = " ".join(getattr(error, "messages", [str(error)]))
                junit.write(reports.refusal_as_junit(problem))
                summary.write(reports.refusal_as_markdown(problem))
                raise
            junit.write(reports.as_junit(checks))
            summary.write(reports.as_markdown(run, checks))
        self.show(run, checks, as_json=options["json"])
        outcome = worst(check.outcome for check in checks)
        if outcome == Outcome.NOT_APPLICABLE:
            self.stderr.write("Nothing was scored: no rubric applies to any of these transcripts.")
        if outcome.exit_status:
            sys.exit(outcome.exit_status)

    def opened(self, path: Path | None) -> TextIO:
        if not path:
            return StringIO()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            return path.open("w", encoding="utf-8")
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None

    def score(self, options: dict[str, Any]) -> tuple[Run, list[Check]]:
        project, is_gate = project_named(options["project"]), options["gate"]
        dataset = dataset_named(project, options["dataset"])
        named = queries.gating_version if is_gate else version_named
        versions = [named(project, name) for name in options["rubric"]]
        number = options["baseline"]
        baseline = None if number is None else queries.baseline_run(project, number, versions)
        bar = Bar(is_gate, options["min_pass_rate"], baseline)
        is_judged = any(version.definition.needs_judge for version in versions)
        run = (actions.start_gate if is_gate else start_run)(
            dataset=dataset,
            versions=versions,
            judge=self.ready(choose_judge(name=options["judge"])) if is_judged else None,
            repeats=options["repeats"],
            afresh=options["afresh"] or bar.is_tolerant,
            by=None,
        )
        deadline = time.monotonic() + (options["time_limit"] or math.inf)
        checks = [queries.check_of(report, bar) for report in reports_of(run)]
        self.wait("Scoring", Timed(run, deadline), lambda: cancel_run(run=run))
        if run.state != State.DONE:
            raise CommandError(f"{run} stopped. {run.problem or 'Someone cancelled it.'}")
        return run, checks

    def ready(self, judge: Judge) -> Judge:
        if judge.source == Source.LOCAL and not local_judge.is_installed(judge.model):
            size = local_judge.download_size(judge.model)
            self.stderr.write(f"Installing {judge.model} ({size / 1e6:,.0f} MB).")
            with tqdm(total=size, unit="B", unit_scale=True, leave=False, disable=None) as bar:

                def advance(done: int, total: int) -> None:
                    bar.update(done - bar.n)

                local_judge.install(judge.model, advance)
        return judge

    def show(self, run: Run, checks: list[Check], *, as_json: bool) -> None:
        if as_json:
            for text in exports.as_json(run, checks=list(map(reports.as_record, checks))):
                self.stdout.write(text, ending="")
        for check in checks:
            if not as_json:
                self.stdout.write("\n".join(reports.as_text(check)))
            for note in check.notes:
                self.stderr.write(one_line(f"{check.report.version}: {note}"))
        self.stderr.write(f"This was {str(run).lower()}.")
