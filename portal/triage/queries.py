from typing import Literal

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now

from evals.result import Status
from portal.accounts.models import Project, User
from portal.rubrics.models import Rubric
from portal.runs.models import EVALUATIONS, Result, Run
from portal.triage.models import BOTS_FAULTS, Cause, Claim, Failure, Lane

Verdict = Literal["pass", "fail"]


def decided_verdicts(rubric: Rubric) -> dict[int, Verdict]:
    """By transcript, the verdict that a person's decision says this rubric should give."""
    touched = Q(decided_at__isnull=False) | Q(regression_case__isnull=False)
    rows = rubric.failures.filter(touched).exclude(lane=Lane.UNSCORED)
    verdicts: dict[int, Verdict] = {}
    cases: dict[int, Verdict] = {}
    for transcript, case, cause, decided_at, status in rows.values_list(
        "transcript", "regression_case", "cause", "decided_at", "result__status"
    ):
        verdict = _verdict(cause, status) if decided_at else None
        if verdict:
            verdicts[transcript] = verdict
        if case:  # Whoever accepted it found that it fails, unless a decision says otherwise.
            cases[case] = verdict or "fail"
    return cases | verdicts


def _verdict(cause: str, shown: str | None) -> Verdict | None:
    if cause in BOTS_FAULTS:
        return "fail"
    if cause == Cause.RUBRIC and shown:
        return "pass" if shown == Status.FAILED else "fail"
    return None if cause else "pass"


def found_by(run: Run) -> Exists:
    """Matches the items that the run added or joined."""
    bad = run.results.filter(status__in=[Status.FAILED, Status.UNSCORED])
    return Exists(bad.filter(transcript=OuterRef("transcript"), version__rubric=OuterRef("rubric")))


def unclaimed(failures: QuerySet[Failure], user: User) -> QuerySet[Failure]:
    others = Claim.objects.filter(until__gt=Now()).exclude(user=user)
    return failures.exclude(pk__in=others.values("failure"))


def beyond(queue: QuerySet[Failure], failure: Failure, *, backwards: bool) -> QuerySet[Failure]:
    """The queue from the failure's neighbour on. The failure need not be in it."""
    score, pk = failure.score, failure.pk
    if backwards:
        return queue.filter(score__lte=score).exclude(score=score, pk__gte=pk).reverse()
    return queue.filter(score__gte=score).exclude(score=score, pk__lte=pk)


def unchecked_passes(project: Project, rubric: Rubric | None) -> QuerySet[Result]:
    """Each transcript's latest result for a rubric, where that is a pass and has no item."""
    results = Result.objects.filter(run__project=project, run__purpose__in=EVALUATIONS)
    results = results.filter(version__rubric__is_retired=False)
    if rubric:
        results = results.filter(version__rubric=rubric)
    pair = ("transcript_id", "version__rubric_id")
    latest = results.order_by(*pair, "-pk").distinct(*pair).values("pk")
    item = project.failures.filter(
        transcript=OuterRef("transcript"), rubric=OuterRef("version__rubric")
    )
    return Result.objects.filter(~Exists(item), pk__in=latest, status=Status.PASSED)
