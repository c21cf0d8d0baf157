"""Turns a batch into transcripts and dataset entries, and takes an import back."""

from collections import Counter
from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import F

from evals.readers import Found, Rejection
from evals.sanitizer.outcome import Refusal, Sanitized
from portal.accounts.models import User
from portal.datasets.actions import begin_revision, change_entries, ensure_dataset
from portal.datasets.models import Dataset, Revision
from portal.imports import actions
from portal.imports.ledger import Ledger
from portal.imports.models import Arrival, Batch, Import, State
from portal.transcripts.actions import build_transcript, erase_transcripts, lock_transcripts
from portal.transcripts.identity import Identity
from portal.transcripts.models import Transcript
from portal.transcripts.queries import with_copies


class StaleBatchError(Exception):
    """The policy or the stored transcripts changed while the batch was being sanitized."""


@transaction.atomic
def store_batch(
    *,
    batch: Batch,
    records: Sequence[tuple[Identity, Found]],
    outcomes: Mapping[Identity, Sanitized | Refusal],
    redaction_revision: int,
) -> None:
    """`outcomes` may lack the conversations that were known to be duplicates."""
    project = batch.import_run.project
    if lock_transcripts(project).redaction_revision != redaction_revision:
        raise StaleBatchError
    import_run = Import.objects.select_for_update().filter(pk=batch.import_run_id).first()
    if not (import_run and Batch.objects.filter(pk=batch.pk).delete()[0]):
        return
    ledger = Ledger(project, [identity for identity, _ in records])
    counts, rejections = Counter[str](), []
    arrived: dict[Identity, Transcript] = {}
    unsaved: list[Transcript] = []
    for identity, record in records:
        if duplicate := ledger.duplicate_of(identity):
            counts.update(["duplicates"])
            arrived[identity] = duplicate
        elif ledger.was_deleted(identity):
            counts.update(["duplicates", "kept_deleted"])
        elif (outcome := outcomes.get(identity)) is None:
            raise StaleBatchError
        elif isinstance(outcome, Refusal):
            rejections.append(Rejection(record.position, outcome.cause))
        else:
            parent = next(reversed(ledger.earlier_forms(identity)), None)
            if parent and parent.pk is None:
                Transcript.objects.bulk_create(unsaved)
                unsaved = []
            counts.update(["imported", "grown"] if parent else ["imported"])
            arrived[identity] = transcript = build_transcript(
                project=project, sanitized=outcome, parent=parent, **vars(identity)
            )
            if import_run.links_sessions and (earlier := ledger.same_source(identity)):
                transcript.family = earlier.family
            ledger.add(transcript)
            unsaved.append(transcript)
    Transcript.objects.bulk_create(unsaved)
    if arrived:
        _enter(import_run, arrived, ledger)
    if counts:
        Import.objects.filter(pk=import_run.pk).update(**{k: F(k) + n for k, n in counts.items()})
    actions.reject_records(import_run, rejections)
    actions.finish_if_done(import_run=import_run)


def _enter(import_run: Import, arrived: Mapping[Identity, Transcript], ledger: Ledger) -> None:
    """The dataset gets the latest form of each conversation, unless a person took it out."""
    dataset = import_run.dataset = import_run.dataset or ensure_dataset(
        project=import_run.project, name=import_run.dataset_name
    )
    keys = {identity.source_key for identity in arrived}
    present, dropped = set(), set()
    for entry in dataset.entries.filter(transcript__source_key__in=keys):
        if entry.was_dropped:
            dropped.add(entry.transcript_id)
        elif entry.removed is None:
            present.add(entry.transcript_id)
    before = set(present)
    for identity, transcript in arrived.items():
        earlier = {each.pk for each in ledger.earlier_forms(identity)}
        later = {each.pk for each in ledger.later_forms(identity)}
        if not later & present and (earlier & present or not (earlier | later) & dropped):
            present = present - earlier | {transcript.pk}
    if present != before:
        change_entries(
            _revision(import_run, dataset), add=present - before, remove=before - present
        )
    import_run.save(update_fields=["dataset", "revision"])
    Arrival.objects.bulk_create(
        Arrival(import_run=import_run, transcript_id=pk, made_entry=pk in present - before)
        for pk in {transcript.pk for transcript in arrived.values()}
    )


def _revision(import_run: Import, dataset: Dataset) -> Revision:
    revision = import_run.revision
    if not revision or revision.is_frozen or revision.number != dataset.revision:
        revision = begin_revision(dataset=dataset, note=str(import_run), by=import_run.created_by)
        import_run.revision = revision
    return revision


@transaction.atomic
def undo_import(*, import_run: Import, by: User) -> int:
    """Leave things as if it had never run, and return how many transcripts that deletes."""
    lock_transcripts(import_run.project)
    import_run.refresh_from_db()
    if not import_run.can_be_undone:
        return 0
    others = Arrival.objects.exclude(import_run=import_run)
    if import_run.dataset:
        _withdraw(import_run, import_run.dataset, by)
    ours_alone = import_run.arrivals.exclude(transcript__in=others.values("transcript"))
    doomed = with_copies(list(ours_alone.values_list("transcript", flat=True)))
    _close_gaps(doomed)
    erase_transcripts(ids=doomed)
    import_run.arrivals.all().delete()
    Import.objects.filter(pk=import_run.pk).update(state=State.UNDONE)
    return len(doomed)


def _withdraw(import_run: Import, dataset: Dataset, by: User) -> None:
    """Take back the import's entries, and return the earlier forms that they replaced."""
    others = Arrival.objects.filter(import_run__dataset=dataset).exclude(import_run=import_run)
    entered = import_run.arrivals.filter(made_entry=True).values("transcript")
    others.filter(transcript__in=entered).update(made_entry=True)
    leaving = Transcript.objects.filter(
        pk__in=entered, entries__dataset=dataset, entries__removed=None
    ).exclude(pk__in=others.values("transcript"))
    replaced = Transcript.objects.filter(
        family__in=leaving.values("family"), pk__in=others.values("transcript")
    )
    # Of several earlier forms, the longest comes last and wins.
    restored = dict(replaced.order_by("turn_count").values_list("family", "pk"))
    if ids := list(leaving.values_list("pk", flat=True)):
        revision = begin_revision(dataset=dataset, note=f"Undid import {import_run.pk}", by=by)
        change_entries(revision, add=restored.values(), remove=ids)


def _close_gaps(doomed: set[int]) -> None:
    """A conversation that grew from a doomed form now points to the form before that."""
    orphans = Transcript.objects.filter(parent__in=doomed).exclude(pk__in=doomed)
    for orphan in orphans.only("parent"):
        while orphan.parent and orphan.parent_id in doomed:
            orphan.parent_id = orphan.parent.parent_id
        orphan.save(update_fields=["parent"])
