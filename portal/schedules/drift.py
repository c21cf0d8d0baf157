"""How a judge's verdicts on one dataset move from run to run."""

from collections import defaultdict

from portal.runs.models import State
from portal.runs.reports import reports_of
from portal.schedules.models import Schedule
from portal.ui.charts import Chart, Series

SHOWN_RUNS = 30


def drift_of(schedule: Schedule) -> Chart | None:
    """Each version and revision is its own line, so that along a line only the judge can differ."""
    runs = list(schedule.runs.filter(state=State.DONE)[:SHOWN_RUNS])[::-1]
    if not schedule.dataset or len(runs) < 2:
        return None
    lines = defaultdict[str, list[float | None]](lambda: [None] * len(runs))
    for place, run in enumerate(runs):
        for report in filter(lambda report: report.rate, reports_of(run)):
            lines[f"{report.version}, revision {run.revision}"][place] = round(
                100 * report.rate.value, 1
            )
    labels = [f"{run.created_at:%d %b %H:%M}" for run in runs]
    series = [Series(name, values) for name, values in lines.items()]
    return Chart(
        "percent-line",
        "The judge's drift: pass rate on the same transcripts",
        "Run",
        labels,
        series,
    )
