"""How many conversations fail in each way, by the date on which they took place."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from dateutil import rrule
from django.db.models import Case, Count, QuerySet, When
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
Counts = Counter[tuple[Any, datetime]]  # By what is counted and the start of a period.


def over_time(failures: QuerySet[Failure], modes: Sequence[Summary]) -> list[Chart]:
    titles = {
        each.mode.pk: f"{rank}. {Truncator(each.title).chars(40)}"
        for rank, each in enumerate(modes[:SHOWN_MODES], 1)
    }
    shown = Case(When(member__mode__in=titles, then="member__mode"))
    dated = failures.order_by().values_list("transcript__date__date", "cause", shown)
    if not (rows := list(dated.annotate(n=Count("*")))):
        return []
    length = max(row[0] for row in rows) - min(row[0] for row in rows)
    period = next(name for name, (size, _, _) in PERIODS.items() if length <= size * MOST_BARS)
    by_cause, by_mode = Counts(), Counts()
    for day, cause, mode, count in rows:
        by_cause[cause or None, _start(day, period)] += count
        by_mode[mode, _start(day, period)] += count
    return [
        _chart("By cause", by_cause, period, {**dict(Cause.choices), None: "No cause yet"}),
        _chart("By failure mode", by_mode, period, {**titles, None: "Others"}),
    ]


def _start(day: date, period: str) -> datetime:
    monday, first = day - timedelta(days=day.weekday()), day.replace(day=1)
    starts = {"day": day, "week": monday, "month": first, "year": first.replace(month=1)}
    return datetime.combine(starts[period], time())


def _chart(title: str, counts: Counts, period: str, names: Mapping[Any, str]) -> Chart:
    _, frequency, spelling = PERIODS[period]
    seen = [start for _, start in counts]
    starts = list(rrule.rrule(frequency, min(seen), until=max(seen)))[-MOST_BARS - 2 :]
    series = [
        Series(name, values, tone="" if key else "edge")
        for key, name in names.items()
        if any(values := [counts[key, start] for start in starts])
    ]
    labels = [start.strftime(spelling) for start in starts]
    return Chart("bar", title, f"{period.title()} of the conversation", labels, series)
