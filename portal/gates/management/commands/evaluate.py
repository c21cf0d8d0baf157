import sys
from collections import Counter
from typing import Any

from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from evals.result import Status
from portal.accounts.queries import project_named
from portal.console import Exit, TurnmarkCommand
from portal.datasets.queries import dataset_named
from portal.embedded import local_judge
from portal.judges.actions import choose_judge
from portal.judges.models import Judge, Source
from portal.rubrics.queries import version_named
from portal.runs import actions, exports
from portal.runs.models import Run, State
from portal.runs.reports import Report, reports_of

SHOWN = 10


class Command(TurnmarkCommand):
    help = "Score a dataset by rubrics, and wait for the results."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--project", required=True)
        parser.add_argument("--dataset", required=True)
        parser.add_argument(
            "--rubric",
            required=True,
            action="append",
            help="a slug, for its latest version, or SLUG@N; may repeat",
        )
        parser.add_argument("--judge", help="a judge's slug, or local")
        parser.add_argument("--repeats", type=int, default=1, metavar="N")
        parser.add_argument("--afresh", action="store_true", help="reuse no earlier verdict")
        parser.add_argument("--json", action="store_true", help="print every result as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_named(options["project"])
        dataset = dataset_named(project, options["dataset"])
        versions = [version_named(project, name) for name in options["rubric"]]
        is_judged = any(version.definition.needs_judge for version in versions)
        run = actions.start_run(
            dataset=dataset,
            versions=versions,
            judge=self.ready(choose_judge(name=options["judge"])) if is_judged else None,
            repeats=options["repeats"],
            afresh=options["afresh"],
            by=None,
        )
        self.wait("Scoring", run, lambda: actions.cancel_run(run=run))
        if run.state != State.DONE:
            raise CommandError(f"{run} stopped. {run.problem or 'Someone cancelled it.'}")
        reports = reports_of(run)
        if options["json"]:
            for text in exports.as_json(run):
                self.stdout.write(text, ending="")
        else:
            for report in reports:
                self.describe(report)
        self.conclude(run, reports)

    def ready(self, judge: Judge) -> Judge:
        if judge.source == Source.LOCAL and not local_judge.is_installed(judge.model):
            size = local_judge.download_size(judge.model)
            self.stderr.write(f"Installing {judge.model} ({size / 1e6:,.0f} MB).")
            with tqdm(total=size, unit="B", unit_scale=True, leave=False, disable=None) as bar:

                def advance(done: int, total: int) -> None:
                    bar.update(done - bar.n)

                local_judge.install(judge.model, advance)
        return judge

    def describe(self, report: Report) -> None:
        counts = ", ".join(f"{n:,} {s.replace('_', ' ')}" for s, n in report.counts.items() if n)
        self.stdout.write(f"{report.version}: {counts}")
        if report.rate:
            low, high = report.rate.interval
            self.stdout.write(
                f"  Pass rate {report.rate.value:.0%} (95% interval {low:.0%} to {high:.0%})"
            )
        troubled = report.results.filter(status__in=[Status.FAILED, Status.UNSCORED])
        for result in troubled.select_related("transcript").order_by("score", "pk")[:SHOWN]:
            line = f"  {result.status} {result.transcript}: {' '.join(result.reason.split())}"
            self.stdout.write("".join(filter(str.isprintable, line)))

    def conclude(self, run: Run, reports: list[Report]) -> None:
        if run.judge and run.judge.failed_check:
            self.stderr.write(f"{run.judge} failed the judge check. Do not rely on its scores.")
        counts = sum((Counter(report.counts) for report in reports), Counter())
        if counts[Status.FAILED]:
            sys.exit(Exit.FAILED)
        if counts[Status.UNSCORED]:
            sys.exit(Exit.UNSCORED)
        if not counts[Status.PASSED]:
            raise CommandError("Nothing was scored: no rubric applies to any of these transcripts.")
