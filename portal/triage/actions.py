from collections.abc import Sequence

from django.utils import timezone

from evals.result import Status
from portal.accounts.models import Project, User
from portal.runs.models import Result
from portal.triage.models import Cause, Failure, Lane

SHOWN = ["result", "lane", "score", "cause", "decided_by", "decided_at"]


def queue_results(*, project: Project, results: Sequence[Result]) -> None:
    """Bring the queue up to date with new results. The caller holds the lock on transcripts."""
    known = project.failures.filter(transcript__in={result.transcript_id for result in results})
    known = known.select_related("result__version").select_for_update(of=["self"])
    before = {(each.transcript_id, each.rubric_id): each for each in known}
    items, touched = dict(before), set()
    for result in results:
        key = (result.transcript_id, result.version.rubric_id)
        item = items.get(key)
        if result.status in (Status.PASSED, Status.NOT_APPLICABLE):
            if item and _is_overtaken(item, result):
                del items[key]
        elif not item or _takes_over(item, result):
            items[key] = _showing(item or Failure(project=project), result)
            touched.add(key)
    if gone := [item.pk for key, item in before.items() if items.get(key) is not item]:
        Failure.objects.filter(pk__in=gone).delete()
    Failure.objects.bulk_create(
        (items[key] for key in sorted(touched & items.keys())),
        update_conflicts=True,
        unique_fields=["transcript", "rubric"],
        update_fields=SHOWN,
    )


def _lane(result: Result) -> Lane:
    if result.status == Status.UNSCORED:
        return Lane.UNSCORED
    return Lane.FAILED if result.version.is_approved else Lane.TRIAL


def _is_overtaken(item: Failure, passing: Result) -> bool:
    """A verdict settles an unscored item. A later version settles one that nobody has decided."""
    if item.lane == Lane.UNSCORED:
        return passing.run_id != item.result.run_id
    is_later = passing.version.number > item.result.version.number
    may_overrule = item.lane == Lane.TRIAL or passing.version.is_approved
    return is_later and may_overrule and not (item.decided_at or item.note)


def _takes_over(item: Failure, result: Result) -> bool:
    weight, shown = (list(Lane)[::-1].index(Lane(lane)) for lane in (_lane(result), item.lane))
    if weight == shown and result.run_id == item.result.run_id:
        return (result.score or 0) < item.score  # Of a run's repeats, the worst is shown.
    return weight >= shown


def _showing(item: Failure, result: Result) -> Failure:
    lane = _lane(result)
    if (item.lane == Lane.UNSCORED) != (lane == Lane.UNSCORED):
        item.cause = Cause.AVAILABILITY if lane == Lane.UNSCORED else ""
        item.decided_by, item.decided_at = None, None
    item.transcript_id, item.rubric_id = result.transcript_id, result.version.rubric_id
    item.result, item.lane, item.score = result, lane, result.score or 0
    return item


def decide_failure(*, failure: Failure, cause: Cause, by: User) -> None:
    Failure.objects.filter(pk=failure.pk).update(
        cause=cause, decided_by=by, decided_at=timezone.now()
    )


def reopen_failure(*, failure: Failure) -> None:
    cause = Cause.AVAILABILITY if failure.lane == Lane.UNSCORED else ""
    Failure.objects.filter(pk=failure.pk).update(cause=cause, decided_by=None, decided_at=None)
