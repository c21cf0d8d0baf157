from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F

from evals.conversation import Conversation
from evals.reduction import Cut, Outcome
from evals.result import Result, Status
from evals.sanitizer.outcome import Sanitized
from portal.accounts.models import User
from portal.datasets.actions import add_to_dataset, drop_from_dataset
from portal.reductions.models import Reduction
from portal.runs.models import State
from portal.transcripts.actions import lock_transcripts, write_transcript
from portal.transcripts.models import Transcript
from portal.transcripts.queries import settings_of
from portal.transcripts.related_texts import rewrite_texts
from portal.triage.models import Failure
from portal.work.actions import enqueue
from portal.work.models import Queue

REGRESSION_SET, SLUG = "Regression set", "regression-set"
HELD = "This transcript is held until someone reviews its redaction."


@transaction.atomic
def start_reduction(*, failure: Failure, by: User) -> None:
    result = failure.result
    if not result or result.status != Status.FAILED:
        raise ValidationError("Only what a rubric fails can be reduced.")
    if result.version.rubric.is_builtin:
        raise ValidationError(
            "This is a script, and so a regression test already. Edit it to shorten it."
        )
    if not (result.value.evidence or failure.turns):
        raise ValidationError("Mark the turns that prove it first, so that no cut can lose them.")
    if settings_of(failure.project).holds(failure.transcript):
        raise ValidationError(HELD)
    reduction, is_new = failure.reductions.get_or_create(
        state=State.RUNNING, defaults={"result": result, "created_by": by}
    )
    if is_new:
        job = "portal.reductions.jobs.reduce_failure"
        enqueue(job, reduction.pk, queue=Queue.INTERACTIVE, aside=True)


def spend_calls(*, reduction: Reduction, calls: int) -> bool:
    """Counted before they are made, so that a killed worker cannot pass the cap."""
    reduction.calls += calls
    running = Reduction.objects.filter(pk=reduction.pk, state=State.RUNNING)
    return bool(running.update(calls=F("calls") + calls))


def note_attempt(*, reduction: Reduction, cut: Cut, result: Result) -> None:
    noted = result.model_dump(mode="json", include={"status", "score", "trouble", "usage"})
    cited = sorted({cut[each.turn] for each in result.evidence})
    reduction.attempts.append(noted | {"turns": cut, "cited": cited})
    Reduction.objects.filter(pk=reduction.pk).update(attempts=reduction.attempts)


@transaction.atomic
def finish_reduction(*, reduction: Reduction, outcome: Outcome, read: Conversation) -> None:
    """`read` is the conversation as the judge had it. A value may have been removed since."""
    lock_transcripts(reduction.failure.project)
    if now := Transcript.objects.filter(pk=reduction.failure.transcript_id).first():
        said = outcome.result.reason if outcome.result else ""
        [reason] = rewrite_texts([said], read, now.conversation, None)
        Reduction.objects.filter(pk=reduction.pk, state=State.RUNNING).update(
            state=State.STOPPED if outcome.problem else State.DONE,
            problem=outcome.problem,
            kept=outcome.kept and list(outcome.kept),
            reason=reason,
        )


def end_reduction(*, reduction_id: int, state: State, problem: str = "") -> None:
    running = Reduction.objects.filter(pk=reduction_id, state=State.RUNNING)
    running.update(state=state, problem=problem)


@transaction.atomic
def accept_reduction(*, reduction: Reduction, by: User) -> None:
    lock_transcripts(reduction.failure.project)
    waiting = Reduction.objects.filter(pk=reduction.pk, accepted_by=None, kept__isnull=False)
    if not (reduction.kept and waiting.update(accepted_by=by)):
        raise ValidationError("There is no cut here that waits to be accepted.")
    case = Transcript.objects.get(pk=reduction.failure.transcript_id)
    if len(reduction.kept) < case.turn_count:
        case = _copy(case, reduction.kept, reduction.result.run.inherited_fields)
    keep_for_regression(failure=reduction.failure, case=case, by=by)


def _copy(original: Transcript, kept: Sequence[int], inherited: dict[str, str]) -> Transcript:
    changes = {
        "id": f"{original.source_id or original.pk}-reduced",
        "turns": tuple(original.turns[index] for index in kept),
    }
    sanitized = Sanitized(
        conversation=original.conversation.model_copy(update=changes),
        doubt=original.doubt,
        uncovered_language=original.uncovered_language,
    )
    copy = write_transcript(project=original.project, sanitized=sanitized, parent=original)
    # It has no words that the original lacks, and must be judged with the fields that it was.
    copy.reviewed_at, copy.reviewed_by_id = original.reviewed_at, original.reviewed_by_id
    given = original.inheriting(inherited).metadata
    copy.fields = {name: text for name, text in inherited.items() if given[name] == text}
    copy.fields |= original.fields
    copy.save(update_fields=["reviewed_at", "reviewed_by", "fields"])
    return copy


@transaction.atomic
def keep_for_regression(*, failure: Failure, case: Transcript, by: User) -> None:
    """It takes the place of any copy that was cut from this failure before."""
    project, description = failure.project, str(failure).lower()
    lock_transcripts(project)
    failure.refresh_from_db(fields=["regression_case"])
    earlier, others = failure.regression_case_id, project.transcripts.all()
    if not case.entries.filter(dataset__slug=SLUG, removed=None).exists():
        add_to_dataset(
            project=project,
            name=REGRESSION_SET,
            transcripts=others.filter(pk=case.pk),
            description=description,
            by=by,
        )
    if earlier and earlier not in (case.pk, failure.transcript_id):
        drop_from_dataset(
            dataset=project.datasets.get(slug=SLUG),
            transcripts=others.filter(pk=earlier),
            description=description,
            by=by,
        )
    Failure.objects.filter(pk=failure.pk).update(regression_case=case)
