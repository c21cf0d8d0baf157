from collections.abc import Sequence
from statistics import fmean
from typing import Any

from django.core.management.base import CommandError, CommandParser

from portal.accounts.queries import project_named
from portal.console import TurnmarkCommand
from portal.integrations.tracking import logger_for
from portal.runs.comparison import aspects
from portal.runs.models import SCORED, State
from portal.runs.queries import evaluations
from portal.runs.reports import reports_of


class Command(TurnmarkCommand):
    help = "Log a run's settings, scores and pass rates to the MLflow at MLFLOW_TRACKING_URI."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--project", required=True)
        parser.add_argument("--run", type=int, help="by default, the latest that has finished")
        parser.add_argument("--experiment", help="by default, the project's name")

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_named(options["project"])
        finished = evaluations(project).filter(state=State.DONE)
        if not (
            run := (finished.filter(pk=options["run"]) if options["run"] else finished).first()
        ):
            raise CommandError(f"{project} has no such finished run.")
        log = logger_for(options["experiment"] or project.name)
        settings: dict[str, object] = {name: value for name, value, _ in aspects(run, run)}
        del settings["Inherited fields"]
        metrics: dict[str, float | Sequence[float]] = {}
        for report in reports_of(run):
            slug, scored = report.version.rubric.slug, report.results.filter(status__in=SCORED)
            scores: list[Any] = list(
                scored.order_by("transcript_id", "repeat").values_list("score", flat=True)
            )
            settings[f"{slug}/threshold"] = report.version.definition.threshold
            figures: dict[str, Any] = dict(report.counts)
            if report.rate:
                low, high = report.rate.interval
                figures |= {
                    "pass_rate": report.rate.value,
                    "pass_rate_low": low,
                    "pass_rate_high": high,
                }
                figures |= {"mean_score": fmean(scores), "score": scores}
            metrics |= {f"{slug}/{name}": value for name, value in figures.items()}
        self.stdout.write(log(str(run), settings, metrics))
