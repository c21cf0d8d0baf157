import math
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any, TextIO

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser

from evals.gating import Outcome, one_line, worst
from portal.accounts.queries import project_named
from portal.console import TurnmarkCommand
from portal.embedded import local_judge
from portal.environment import SetupError
from portal.gates import actions, queries, reports
from portal.gates.checks import Bar, Check
from portal.gates.management.arguments import seconds, share
from portal.gates.subjects import subject_named
from portal.judges.actions import choose_judge
from portal.judges.models import Judge, Source
from portal.refusals import words_of
from portal.runs import exports
from portal.runs.actions import cancel_run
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
    help = "Score a dataset by rubrics or a live bot by scripts, and wait for the results."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--project", required=True)
        add("--dataset")
        add("--bot", help="play scripts on this live bot, in place of a dataset")
        add("--script", dest="scripts", action="append", default=[], help="a slug; by default, all")
        add("--bot-version", default="", metavar="LABEL", help="the version that the bot is now")
        add(
            "--rubric",
            dest="rubrics",
            default=[],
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
                problem = words_of(error)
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
        minimum, number = options["min_pass_rate"], options["baseline"]
        subject = subject_named(
            project,
            is_gate=is_gate,
            afresh=options["afresh"] or (minimum, number) != (None, None),
            **{
                name: options[name]
                for name in ("rubrics", "dataset", "bot", "scripts", "bot_version")
            },
        )
        baseline = (
            None if number is None else queries.baseline_run(project, number, subject.versions)
        )
        start = partial(actions.start_gate, subject=subject) if is_gate else subject.start
        judge = self.ready(choose_judge(name=options["judge"])) if subject.needs_judge else None
        run = start(judge=judge, repeats=options["repeats"], by=None)
        deadline = time.monotonic() + (options["time_limit"] or math.inf)
        self.wait("Scoring", Timed(run, deadline), lambda: cancel_run(run=run))
        if run.state != State.DONE:
            raise CommandError(f"{run} stopped. {run.problem or 'Someone cancelled it.'}")
        bar = Bar(is_gate, minimum, baseline)
        return run, [queries.check_of(report, bar) for report in reports_of(run)]

    def ready(self, judge: Judge) -> Judge:
        if judge.source == Source.LOCAL and not local_judge.is_installed(judge.model):
            size = local_judge.download_size(judge.model)
            self.stderr.write(f"Installing {judge.model} ({size / 1e6:,.0f} MB).")
            self.install_local_judge(judge.model)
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
