from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from evals.result import Status
from evals.scoring import DEEPEVAL_VERSION
from portal.accounts.models import Project, User
from portal.datasets.actions import freeze_revision
from portal.datasets.models import Dataset
from portal.datasets.queries import inherited_fields, members
from portal.judges.models import Judge
from portal.rubrics.models import Version
from portal.rubrics.queries import accepted_examples
from portal.runs.cases import Case
from portal.runs.models import Purpose, Result, Run, State
from portal.runs.rewriting import carried_over
from portal.transcripts.actions import lock_transcripts
from portal.transcripts.models import Transcript
from portal.transcripts.queries import settings_of
from portal.work.actions import enqueue
from portal.work.models import Queue

MAX_REPEATS = 20


@transaction.atomic
def start_run(*, dataset: Dataset, afresh: bool = False, repeats: int = 1, **columns: Any) -> Run:
    revision = freeze_revision(dataset=dataset)
    if not (size := members(dataset, revision).count()):
        raise ValidationError(f"There is nothing to score: {dataset} is empty.")
    return open_run(
        project=dataset.project,
        purpose=Purpose.DATASET,
        dataset=dataset,
        revision=revision,
        subject=f"{dataset}, revision {revision}",
        size=size,
        repeats=repeats,
        may_reuse=not afresh and repeats == 1,
        **columns,
    )


@transaction.atomic
def score_transcripts(*, ids: Collection[int], purpose: Purpose, **columns: Any) -> Run:
    run = open_run(purpose=purpose, size=len(ids), may_reuse=purpose == Purpose.SAMPLE, **columns)
    run.chosen.set(ids)
    return run


def try_examples(*, version: Version, judge: Judge | None, repeats: int, by: User) -> Run:
    rubric = version.rubric
    if not (ids := list(accepted_examples(rubric).values_list("transcript", flat=True))):
        raise ValidationError("Add an example first.")
    return score_transcripts(
        project=rubric.project,
        ids=ids,
        purpose=Purpose.EXAMPLES,
        subject=f"Examples of {rubric}",
        versions=[version],
        judge=judge,
        repeats=repeats if version.definition.needs_judge else 1,
        by=by,
    )


def rerun(*, result: Result, by: User, repeats: int = 3) -> Run:
    return score_transcripts(
        project=result.run.project,
        ids=[result.transcript_id],
        purpose=Purpose.RERUN,
        subject=f"Rerun of transcript {result.transcript_id}",
        versions=[result.version],
        judge=result.run.judge,
        repeats=repeats if result.version.definition.needs_judge else 1,
        inherited_fields=result.run.inherited_fields,
        score_humans=result.run.score_humans,
        by=by,
    )


def open_run(
    *,
    project: Project,
    versions: Sequence[Version],
    judge: Judge | None,
    size: int,
    by: User | None,
    repeats: int = 1,
    **columns: Any,
) -> Run:
    versions = list(dict.fromkeys(versions))
    if not 1 <= repeats <= MAX_REPEATS:
        raise ValidationError(f"Repeats can be from 1 to {MAX_REPEATS}.")
    if retired := [version.rubric for version in versions if version.rubric.is_retired]:
        raise ValidationError(f"{retired[0]} is retired. Bring it back to run it.")
    if not any(version.definition.needs_judge for version in versions):
        judge, columns["cap"] = None, None
    elif not judge or judge.is_retired:
        raise ValidationError("This needs a judge. An instance administrator can add one.")
    elif columns.get("cap") is not None and not judge.has_prices:
        raise ValidationError(f"A spending cap needs the prices of {judge}. Add them to the judge.")
    snapshot = {
        "judge_settings": judge.snapshot() if judge else {},
        "inherited_fields": inherited_fields(project, columns.get("dataset")),
        "score_humans": settings_of(project).score_humans,
        "deepeval_version": DEEPEVAL_VERSION,
        "is_trial": not all(version.is_approved for version in versions),
    }
    total = size * len(versions) * repeats
    run = project.runs.create(
        judge=judge, repeats=repeats, total=total, created_by=by, **snapshot | columns
    )
    run.versions.set(versions)
    _enqueue(run)
    return run


def _enqueue(run: Run) -> None:
    queue = Queue.INTERACTIVE if run.purpose in (Purpose.EXAMPLES, Purpose.RERUN) else Queue.BULK
    enqueue("portal.runs.jobs.score_run", run.pk, run.start, queue=queue, aside=True)


@transaction.atomic
def store_results(*, run: Run, cases: Sequence[Case]) -> list[Result]:
    """Skips a case that has a result already, or whose transcript was deleted meanwhile."""
    lock_transcripts(run.project)
    ids = {case.transcript.pk for case in cases}
    rewrites = dict(Transcript.objects.filter(pk__in=ids).values_list("pk", "rewrites"))
    done = set(
        run.results.filter(transcript__in=ids).values_list("transcript", "version", "repeat")
    )
    rows = Result.objects.bulk_create(
        _row(run, case, is_stale=rewrites[case.transcript.pk] != case.transcript.rewrites)
        for case in cases
        if case.transcript.pk in rewrites
        and (case.transcript.pk, case.version.pk, case.repeat) not in done
    )
    usages = [case.result.usage for case in cases if case.result]
    spent = {
        name: F(name) + sum(getattr(usage, name) for usage in usages)
        for name in ("prompt_tokens", "completion_tokens", "retries")
    }
    Run.objects.filter(pk=run.pk).update(done=F("done") + len(rows), **spent)
    return rows


def _row(run: Run, case: Case, *, is_stale: bool) -> Result:
    assert case.result
    value, turns = case.result, case.conversation.turns
    if is_stale:  # A value was removed while the judge was reading.
        now = Transcript.objects.get(pk=case.transcript.pk)
        [value] = carried_over([value], case.transcript.conversation, now.conversation)
    replies = (each.turn for each in value.evidence if turns[each.turn].role == "assistant")
    row = Result(
        run=run,
        version=case.version,
        transcript_id=case.transcript.pk,
        repeat=case.repeat,
        first_turn=min(replies, default=None),
        fields=case.transcript.fields,
        reuse_key="" if is_stale or value.status == Status.UNSCORED else case.reuse_key,
        reused_from_run=case.reused_from_run,
    )
    row.hold(value)
    return row


def end_run(*, run: Run, state: State, problem: str = "") -> bool:
    current = Run.objects.filter(pk=run.pk, start=run.start, state=State.RUNNING)
    return bool(current.update(state=state, problem=problem, ended_at=timezone.now()))


def cancel_run(*, run: Run) -> None:
    end_run(run=run, state=State.CANCELLED)


@transaction.atomic
def resume_run(*, run: Run, cap: Decimal | None = None, retry_unscored: bool = False) -> None:
    """Go on with the cases that have no result. An unscored one is no verdict, and can make way."""
    lock_transcripts(run.project)
    run.refresh_from_db(from_queryset=Run.objects.select_for_update())
    if run.state == State.RUNNING:
        return
    if run.deepeval_version != DEEPEVAL_VERSION:
        raise ValidationError("DeepEval has changed since this run started. Start a new one.")
    if retry_unscored:
        run.results.filter(status=Status.UNSCORED).delete()
    run.state, run.problem, run.start, run.cap = State.RUNNING, "", run.start + 1, cap or run.cap
    run.done = run.done_before_start = run.results.count()
    run.started_at, run.ended_at = timezone.now(), None
    run.save()
    _enqueue(run)
