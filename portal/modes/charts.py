"""How many conversations fail in each way, by the date on which they took place."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from dateutil import rrule
from django.db.models import Count, Max, Min, QuerySet
from django.db.models.functions import Trunc
from django.utils.text import Truncator

from portal.modes.queries import Summary
from portal.triage.models import Cause, Failure
from portal.ui.charts import Chart, Series

SHOWN_MODES = 5
MOST_BARS = 36
PERIODS: dict[str, tuple[timedelta, Any, str]] = {
    "day": (timedelta(days=1), rrule.DAILY, "%d %b"),
    "week": (timedelta(weeks=1), rrule.WEEKLY, "%d %b"),
    "month": (timedelta(days=31), rrule.MONTHLY, "%b %Y"),
    "year": (timedelta(days=366 * 300), rrule.YEARLY, "%Y"),
}


def over_time(failures: QuerySet[Failure], modes: Sequence[Summary]) -> list[Chart]:
    span = failures.aggregate(first=Min("transcript__date"), last=Max("transcript__date"))
    if not span["first"]:
        return []
    length = span["last"] - span["first"]
    period = next(name for name, (size, _, _) in PERIODS.items() if length <= size * MOST_BARS)
    dated = failures.annotate(start=Trunc("transcript__date", period)).order_by()
    titles = {
        each.mode.pk: f"{rank}. {Truncator(each.title).chars(40)}"
        for rank, each in enumerate(modes[:SHOWN_MODES], 1)
    }
    return [
        _chart("By cause", dated, period, "cause", dict(Cause.choices), "No cause yet"),
        _chart("By failure mode", dated, period, "member__mode", titles, "Others"),
    ]


def _chart(
    title: str, dated: QuerySet[Any], period: str, column: str, names: Mapping[Any, str], rest: str
) -> Chart:
    counts = defaultdict[tuple[str, datetime], int](int)
    for key, start, count in dated.values_list(column, "start").annotate(n=Count("*")):
        counts[names.get(key, rest), start] += count
    _, frequency, spelling = PERIODS[period]
    seen = [start for _, start in counts]
    starts = list(rrule.rrule(frequency, min(seen), until=max(seen)))[-MOST_BARS - 2 :]
    series = [
        Series(name, values, tone="edge" if name == rest else "")
        for name in (*names.values(), rest)
        if any(values := [counts[name, start] for start in starts])
    ]
    labels = [start.strftime(spelling) for start in starts]
    return Chart("bar", title, f"{period.title()} of the conversation", labels, series)
