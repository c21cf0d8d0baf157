import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.cache import cache
from django.db.models import Count, Max, Min, OuterRef, Q, QuerySet, Subquery
from django.utils.text import Truncator

from evals.grouping import gist
from evals.result import Status
from portal.modes.models import Member, Mode
from portal.runs.models import Result, State
from portal.triage.models import Failure

PROBLEM = "modes:problem"


def grouping_problem() -> str:
    return str(cache.get(PROBLEM, ""))


def ungrouped() -> QuerySet[Failure]:
    return Failure.objects.filter(member=None, result__status=Status.FAILED)


def ready_to_group() -> QuerySet[Failure]:
    """A run's failures wait for each other, as the first few would make poor groups."""
    return ungrouped().exclude(result__run__state=State.RUNNING)


def title_of(name: str, reason: str | None) -> str:
    """`reason` is the mode's most typical."""
    if name or not reason:
        return name or "An empty mode"
    sentence = re.split(r"(?<=[.!?]) (?=[A-Z])", gist(reason))[0]
    return Truncator(sentence.removesuffix(".")).chars(110)


@dataclass(frozen=True)
class Summary:
    mode: Mode
    typical: Result | None
    size: int
    waiting: int
    regressions: int
    last_fix: datetime | None
    first_unfixed: datetime | None
    last_seen: datetime

    @property
    def title(self) -> str:
        return title_of(self.mode.name, self.typical.reason if self.typical else None)

    @property
    def state(self) -> str:
        """Older conversations that are scored after a fix do not undo it."""
        if self.last_fix and not (self.first_unfixed and self.first_unfixed < self.last_fix):
            return "fixed"
        return "reopened" if self.regressions else "" if self.waiting else "decided"


def summaries(failures: QuerySet[Failure], *, most: int | None = None) -> list[Summary]:
    """The modes of these failures, largest first."""
    unfixed = Q(fixed_at=None)
    counted = (
        failures.filter(member__isnull=False)
        .values("member__mode")
        .annotate(
            size=Count("*"),
            waiting=Count("pk", filter=Q(decided_at=None)),
            regressions=Count("pk", filter=unfixed & Q(is_regression=True)),
            last_fix=Max("fixed_at"),
            first_unfixed=Min("created_at", filter=unfixed),
            last_seen=Max("transcript__date"),
        )
        .order_by("-size", "member__mode")[:most]
    )
    rows: dict[int, dict[str, Any]] = {
        row["member__mode"]: {k: v for k, v in row.items() if "__" not in k} for row in counted
    }
    modes = _with_typical(Mode.objects.filter(pk__in=rows))
    return [Summary(*modes[pk], **row) for pk, row in rows.items() if pk in modes]


def _of_most_typical(column: str) -> Subquery:
    members = Member.objects.filter(mode=OuterRef("pk")).order_by("-typicality", "failure_id")
    return Subquery(members.values(column)[:1])


def _with_typical(modes: QuerySet[Mode]) -> dict[int, tuple[Mode, Result | None]]:
    found = modes.select_related("project").annotate(typical=_of_most_typical("failure__result"))
    results = Result.objects.select_related("version__rubric", "run__judge")
    typical = results.in_bulk([mode.typical for mode in found])
    return {mode.pk: (mode, typical.get(mode.typical)) for mode in found}


@dataclass(frozen=True)
class Grouping:
    mode_id: int
    title: str
    size: int


def grouping_of(failure: Failure) -> Grouping | None:
    size = Member.objects.filter(mode=OuterRef("pk")).values("mode").annotate(n=Count("*"))
    mode = Mode.objects.filter(members__failure=failure)
    reason = _of_most_typical("failure__result__reason")
    for pk, name, typical, count in mode.values_list(
        "pk", "name", reason, Subquery(size.values("n"))
    ):
        return Grouping(pk, title_of(name, typical), count)
    return None
