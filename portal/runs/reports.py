"""Reading a run, one rubric version at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Avg, Case, Count, Expression, F, FloatField, Q, QuerySet, When
from django.db.models.functions import Floor, Least

from evals.result import Status
from evals.statistics.rates import Rate
from portal.accounts.models import Project
from portal.rubrics.models import Version
from portal.runs.models import SCORED, Result, Run, State
from portal.runs.queries import evaluations
from portal.transcripts.filters import metadata_value

BY_TAG = ":tag"  # No metadata key is offered under this name.
BINS = 10
MOST_GROUPS = 40
LAST_TURN_SHOWN = 30

# Of one transcript's repeats.
SHARE_PASSED = Avg(
    Case(When(status=Status.PASSED, then=1.0), default=0.0, output_field=FloatField())
)


def rate_of(shares: Iterable[float]) -> Rate:
    listed = list(shares)
    return Rate(sum(listed), len(listed))


@dataclass(frozen=True)
class Report:
    run: Run
    version: Version
    counts: Mapping[str, int] = field(compare=False)  # By status.

    @property
    def results(self) -> QuerySet[Result]:
        return self.run.results.filter(version=self.version)

    @cached_property
    def shares(self) -> dict[int, float]:
        """For each transcript that has a verdict, the share of its repeats that passed."""
        scored = self.results.filter(status__in=SCORED)
        if self.run.repeats > 1:
            return dict(scored.values_list("transcript").annotate(share=SHARE_PASSED))
        shares: dict[int, float] = {}
        for status, ids in scored.values_list("status").annotate(ids=ArrayAgg("transcript")):
            shares |= dict.fromkeys(ids, float(status == Status.PASSED))
        return shares

    @cached_property
    def rate(self) -> Rate:
        if self.run.repeats > 1:
            return rate_of(self.shares.values())
        return Rate(self.counts[Status.PASSED], sum(self.counts[status] for status in SCORED))

    @cached_property
    def flipping(self) -> list[int]:
        """The transcripts that passed in some repeats and failed in others."""
        return [pk for pk, share in self.shares.items() if 0 < share < 1]

    @cached_property
    def troubles(self) -> list[tuple[str, int]]:
        if not self.counts[Status.UNSCORED]:
            return []
        unscored = self.results.filter(status=Status.UNSCORED)
        counted = unscored.values_list("trouble").annotate(n=Count("*")).order_by("-n")
        return [(trouble.replace("_", " "), count) for trouble, count in counted]

    def distribution(self) -> dict[str, list[int]]:
        """For each verdict, how many scores round down to each tenth."""
        tenth = Floor(F("score") * BINS + 1e-9)
        rows = (
            self.results.filter(status__in=SCORED)
            .values_list("status", tenth)
            .annotate(n=Count("*"))
        )
        found = {(status, int(place)): count for status, place, count in rows}
        return {s: [found.get((s, place), 0) for place in range(BINS + 1)] for s in SCORED}

    def first_turns(self) -> list[int]:
        """How many failures first show in each turn. The last entry holds all later turns too."""
        failed = self.results.filter(status=Status.FAILED).exclude(first_turn=None)
        turn = Least("first_turn", LAST_TURN_SHOWN - 1)
        found = Counter(dict(failed.values_list(turn).annotate(n=Count("*"))))
        return [found[index] for index in range(max(found, default=-1) + 1)]

    def breakdown(self, by: str) -> list[tuple[str | None, Rate]]:
        """The largest groups by a metadata key or by tag, worst first."""
        rows = self.results.filter(status__in=SCORED).values_list(group_by(by), "transcript")
        groups = defaultdict[str | None, list[float]](list)
        for name, _, share in rows.annotate(share=SHARE_PASSED):
            groups[name].append(share)
        largest = sorted(groups, key=lambda name: (-len(groups[name]), name or ""))[:MOST_GROUPS]
        return sorted(((name, rate_of(groups[name])) for name in largest), key=lambda g: g[1].value)


def group_by(by: str) -> Expression | F:
    return (
        F("transcript__tags__name") if by == BY_TAG else metadata_value(by, through="transcript__")
    )


def versions_of(run: Run) -> QuerySet[Version]:
    return run.versions.select_related("rubric__project").order_by("rubric__name", "number")


def reports_of(run: Run) -> list[Report]:
    return reports_on([(run, version) for version in versions_of(run)])


def reports_on(pairs: Sequence[tuple[Run, Version]]) -> list[Report]:
    """With one query, however many there are."""
    wanted = reduce(or_, (Q(run=run, version=version) for run, version in pairs), Q(pk__in=[]))
    rows = Result.objects.filter(wanted).values_list("run", "version", "status")
    found = {tuple(key): count for *key, count in rows.annotate(n=Count("*"))}
    return [
        Report(run, version, {s: found.get((run.pk, version.pk, s), 0) for s in Status})
        for run, version in pairs
    ]


def latest_reports(project: Project, versions: Sequence[Version]) -> list[Report]:
    """For each version that has one, from its latest finished run."""
    done = evaluations(project).filter(state=State.DONE, versions__in=versions)
    latest = done.annotate(version=F("versions")).order_by("version", "-pk").distinct("version")
    runs = {run.version: run for run in latest.select_related("judge")}
    return reports_on([(runs[each.pk], each) for each in versions if each.pk in runs])
