"""How a judge's verdicts on one dataset move from run to run."""

from collections import defaultdict
from collections.abc import Sequence

from portal.runs.models import Run, State
from portal.runs.reports import reports_on
from portal.schedules.models import Schedule
from portal.ui.charts import Chart, Series


def drift_of(schedule: Schedule, latest: Sequence[Run]) -> Chart | None:
    """Each version and revision is its own line, so that along a line only the judge can differ."""
    runs = [run for run in latest if run.state == State.DONE][::-1]
    if not schedule.dataset or len(runs) < 2:
        return None
    lines = defaultdict[str, list[float | None]](lambda: [None] * len(runs))
    for report in reports_on([(run, version) for run in runs for version in run.versions.all()]):
        if report.rate:
            line = lines[f"{report.version}, revision {report.run.revision}"]
            line[runs.index(report.run)] = round(100 * report.rate.value, 1)
    labels = [f"{run.created_at:%d %b %H:%M}" for run in runs]
    series = [Series(name, values) for name, values in lines.items()]
    return Chart(
        "percent-line",
        "The judge's drift: pass rate on the same transcripts",
        "Run",
        labels,
        series,
    )
