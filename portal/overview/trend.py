"""A rubric's pass rate by the date of the conversation and the version of the bot."""

from collections import Counter, defaultdict
from datetime import date, timedelta

from evals.result import Status
from portal.rubrics.models import Version
from portal.runs.comparison import BOT_VERSION
from portal.runs.models import EVALUATIONS, SCORED
from portal.runs.reports import rate_of
from portal.transcripts.filters import metadata_value
from portal.ui.charts import Chart, Series

LATEST_RESULTS = 5000
MOST_POINTS = 31
MOST_LINES = 6
PER_POINT = 10  # Transcripts, on average. With fewer, a line shows only noise.
STEPS = {1: "Day", 7: "Week of", 28: "Four weeks from", 364: "Year from"}


def trend_of(version: Version) -> Chart | None:
    """Each transcript counts once, by its latest verdict. One judge speaks: the latest used."""
    runs = version.runs.filter(purpose__in=EVALUATIONS)
    if not (latest := runs.first()):
        return None
    runs = runs.filter(judge=latest.judge_id) if version.definition.needs_judge else runs
    rows = version.results.filter(run__in=runs, status__in=SCORED, repeat=0).order_by("-pk")
    columns = (
        "transcript__date__date",
        metadata_value(BOT_VERSION, through="transcript__"),
        "status",
    )
    verdicts = {
        pk: rest
        for pk, *rest in reversed(rows.values_list("transcript", *columns)[:LATEST_RESULTS])
    }
    days = {day for day, _, _ in verdicts.values()}
    if len(days) < 2:
        return None
    points = min(MOST_POINTS, max(len(verdicts) // PER_POINT, 4))
    step = next((n for n in STEPS if (max(days) - min(days)).days < n * points), max(STEPS))
    passes = defaultdict[tuple[str, date], list[float]](list)
    for day, bot, status in verdicts.values():
        start = day - timedelta(days=(day.toordinal() - 1) % step)
        passes[bot or "", start].append(status == Status.PASSED)
    starts = sorted({start for _, start in passes})
    bots = Counter(bot or "" for _, bot, _ in verdicts.values()).most_common(MOST_LINES)
    series = [
        Series(
            f"Bot {bot}" if bot else "Pass rate", [_percent(passes[bot, start]) for start in starts]
        )
        for bot, _ in sorted(bots)
    ]
    title = f"{version}: pass rate of {len(verdicts):,} conversations"
    return Chart("percent-line", title, STEPS[step], [f"{s:%d %b %Y}" for s in starts], series)


def _percent(passes: list[float]) -> float | None:
    return round(100 * rate_of(passes).value, 1) if passes else None
