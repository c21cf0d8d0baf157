"""How items come into the queue: from results, from flags and from spot checks."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F

from evals.result import Status
from portal.accounts.models import Project, User
from portal.rubrics.models import Rubric
from portal.runs.explaining import stability_of
from portal.runs.models import SCORED, Result
from portal.transcripts.actions import lock_transcripts
from portal.transcripts.models import Transcript
from portal.triage import queries
from portal.triage.models import BOTS_FAULTS, Cause, Failure, Lane

SHOWN = ["result", "lane", "score", "cause", "decided_by", "decided_at", "fixed_at"]
SPOT_CHECKS = 10


def queue_results(*, project: Project, results: Sequence[Result]) -> None:
    """Bring the queue up to date with new results. The caller holds the lock on transcripts."""
    ids = {result.transcript_id for result in results}
    known = project.failures.filter(transcript__in=ids).select_related("result__version")
    locked = known.order_by("pk").select_for_update(of=["self"])
    before = {(each.transcript_id, each.rubric_id): each for each in locked}
    # A reduced case is meant to fail, and the item that it was cut from speaks for it.
    cut_from = project.failures.filter(regression_case__in=ids)
    reduced = set(
        cut_from.exclude(regression_case=F("transcript")).values_list("regression_case", "rubric")
    )
    items, touched = dict(before), set()
    for result in results:
        key = (result.transcript_id, result.version.rubric_id)
        item = items.get(key)
        is_expected = key in reduced and result.status == Status.FAILED
        if is_expected or result.status in (Status.PASSED, Status.NOT_APPLICABLE):
            if item and _is_overtaken(item, result):
                del items[key]
        elif not item or _takes_over(item, result):
            items[key] = _showing(item or Failure(project=project), result, lane_of(result))
            touched.add(key)
    if gone := [item.pk for key, item in before.items() if items.get(key) is not item]:
        Failure.objects.filter(pk__in=gone).delete()
    Failure.objects.bulk_create(
        (items[key] for key in sorted(touched & items.keys())),
        update_conflicts=True,
        unique_fields=["transcript", "rubric"],
        update_fields=SHOWN,
    )


def lane_of(result: Result) -> Lane:
    if result.status == Status.UNSCORED:
        return Lane.UNSCORED
    return Lane.FAILED if result.version.is_approved else Lane.TRIAL


def _outranks(lane: str, other: str) -> bool:
    return Lane.values.index(lane) < Lane.values.index(other)


def _is_overtaken(item: Failure, passing: Result) -> bool:
    """A verdict settles an unscored item. A later version settles one that nobody has touched."""
    if not item.result or item.may_be_dismissed:
        return False
    if item.lane == Lane.UNSCORED:
        return passing.run_id != item.result.run_id
    is_later = passing.version.number > item.result.version.number
    may_overrule = item.lane == Lane.TRIAL or passing.version.is_approved
    work = (item.decided_at, item.flagged_by_id, item.note, item.turns, item.ticket)
    return is_later and may_overrule and not any((*work, item.regression_case_id))


def _takes_over(item: Failure, result: Result) -> bool:
    if lane_of(result) == item.lane and item.result and result.run_id == item.result.run_id:
        return (result.score or 0) < item.score  # Of a run's repeats, the worst is shown.
    return not _outranks(item.lane, lane_of(result))


def _showing(item: Failure, result: Result | None, lane: Lane) -> Failure:
    """A decision about one verdict does not carry over to another, unless it blames the bot."""
    was, now = (each and each.status for each in (item.result, result))
    if was != now and (was == Status.UNSCORED or item.cause not in BOTS_FAULTS):
        _undecide(item, Cause.AVAILABILITY if lane == Lane.UNSCORED else "")
    if result:
        item.transcript_id, item.rubric_id = result.transcript_id, result.version.rubric_id
    item.result, item.lane, item.score = result, lane, (result and result.score) or 0
    return item


def _undecide(item: Failure, cause: str = "") -> None:
    item.cause, item.decided_by, item.decided_at, item.fixed_at = cause, None, None, None


def note_stability(*, transcript_ids: Collection[int]) -> None:
    """Keep each item's stability in step with the attempts that its page shows."""
    items = Failure.objects.filter(transcript__in=transcript_ids, result__isnull=False)
    rows = items.values_list(
        "pk", "stability", "transcript", "result__version", "result__run__judge"
    )
    if not rows:
        return
    asked = Result.objects.filter(transcript__in=[row[2] for row in rows], reused_from_run=None)
    attempts = defaultdict[tuple[int, int, int | None], list[str]](list)
    changes = defaultdict(list)
    for transcript, version, judge, status in asked.values_list(
        "transcript", "version", "run__judge", "status"
    ):
        attempts[transcript, version, judge].append(status)
        if judge:  # An exact check's result has no judge, but may share a run with one that has.
            attempts[transcript, version, None].append(status)
    for pk, noted, transcript, version, judge in rows:
        if (stability := stability_of(attempts[transcript, version, judge])) != noted:
            changes[stability].append(pk)
    for stability, ids in changes.items():
        Failure.objects.filter(pk__in=ids).update(stability=stability)


@transaction.atomic
def flag_transcript(
    *, transcript: Transcript, rubric: Rubric | None, turns: Sequence[int], note: str, by: User
) -> Failure:
    """It joins the item that the transcript has for this rubric, if there is one."""
    lock_transcripts(transcript.project)
    item, _ = Failure.objects.select_for_update().get_or_create(
        transcript=transcript,
        rubric=rubric,
        defaults={"project": transcript.project, "lane": Lane.FLAGGED},
    )
    if not _outranks(item.lane, Lane.FLAGGED):
        verdicts = transcript.results.filter(version__rubric=rubric, status__in=SCORED)
        shown = item.result if item.lane == Lane.TRIAL else verdicts.order_by("pk").last()
        _showing(item, shown, Lane.FLAGGED)
    if not item.cause:
        _undecide(item)  # Someone disagrees that nothing is wrong.
    item.flagged_by, item.turns = by, sorted({*item.turns, *turns})
    item.note = f"{item.note}\n\n{note}".strip()
    item.save()
    return item


@transaction.atomic
def draw_spot_checks(*, project: Project, rubric: Rubric | None) -> int:
    lock_transcripts(project)
    passes = queries.unchecked_passes(project, rubric).select_related("version")
    if not (drawn := passes.order_by("?")[:SPOT_CHECKS]):
        raise ValidationError("There is no pass left to check.")
    items = (_showing(Failure(project=project), each, Lane.SPOT_CHECK) for each in drawn)
    return len(Failure.objects.bulk_create(items))
