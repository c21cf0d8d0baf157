from portal.runs.reports import BINS, LAST_TURN_SHOWN, Report
from portal.ui.charts import Chart, Series


def of_report(report: Report) -> list[Chart]:
    charts = []
    if report.rate and report.version.definition.needs_judge:
        counts = report.distribution()
        labels = [f"{tenth / BINS:.1f}" for tenth in range(BINS + 1)]
        series = [
            Series(status.capitalize(), counts[status], tone=status) for status in reversed(counts)
        ]
        title = f"Scores. It passes from {report.version.definition.threshold:.2f}"
        charts.append(Chart("bar", title, "Score", labels, series))
    if turns := report.first_turns():
        labels = [str(n) + "+" * (n == LAST_TURN_SHOWN) for n in range(1, len(turns) + 1)]
        series = [Series("Failures", turns, tone="failed")]
        charts.append(Chart("bar", "Where failures first show", "Turn", labels, series))
    return charts
