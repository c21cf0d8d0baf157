"""An import's life: received, perhaps previewed, read into batches, and ended."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from pydantic import TypeAdapter

from evals.readers import Choices, Found, Rejection
from portal.accounts.models import Project, User
from portal.accounts.names import slug_of
from portal.imports import queries
from portal.imports.models import Batch, Chunk, Import, RejectedRecord, State, Upload
from portal.sealing import seal, unseal
from portal.work.actions import enqueue
from portal.work.models import Queue

WAITING = (State.PREVIEW, State.QUESTIONS)
PATIENCE = timedelta(hours=1)  # For a person to confirm or answer.
LONGEST_UPLOAD = timedelta(days=1)
LISTED_REJECTIONS = 1000

_batch = TypeAdapter(list[Found])


@transaction.atomic
def create_import(
    *,
    project: Project,
    dataset_name: str,
    uploads: Collection[Upload],
    by: User | None,
    choices: Choices | None = None,
    preview: bool = False,
    links_sessions: bool = False,
) -> Import:
    slug_of(dataset_name)
    import_run = project.imports.create(
        dataset_name=dataset_name,
        state=State.PREVIEW,
        sealed_choices=_sealed(choices) if choices else None,
        created_by=by,
        links_sessions=links_sessions,
    )
    Upload.objects.filter(pk__in=[upload.pk for upload in uploads]).update(import_run=import_run)
    if not preview:
        start_import(import_run=import_run)
    return import_run


@transaction.atomic
def start_import(*, import_run: Import) -> None:
    if _move(import_run, WAITING, State.RUNNING, problem=""):
        enqueue("portal.imports.jobs.read_files", import_run.pk)


@transaction.atomic
def answer_questions(*, import_run: Import, answers: Mapping[str, str]) -> None:
    choices = queries.choices_of(import_run).answer(answers)
    _in_state(import_run, WAITING).update(sealed_choices=_sealed(choices))
    if import_run.state == State.QUESTIONS:
        start_import(import_run=import_run)


def pause_for_questions(*, import_run: Import, problem: str) -> None:
    _move(import_run, [State.RUNNING], State.QUESTIONS, problem=problem)


@transaction.atomic
def queue_records(
    *, import_run: Import, records: Sequence[Found | Rejection], share_read: float
) -> bool:
    """False if the import has been cancelled, or another worker has read on."""
    found = [record for record in records if isinstance(record, Found)]
    formats = list(dict.fromkeys([*import_run.formats, *(each.format for each in found)]))
    ours = _in_state(import_run, [State.RUNNING]).filter(found=import_run.found)
    if not ours.update(found=F("found") + len(records), share_read=share_read, formats=formats):
        return False
    import_run.found, import_run.formats = import_run.found + len(records), formats
    reject_records(import_run, [record for record in records if isinstance(record, Rejection)])
    if found:
        batch = import_run.batches.create(sealed=seal(_batch.dump_json(found), "a batch"))
        enqueue("portal.imports.jobs.sanitize_batch", batch.pk, queue=Queue.BATCHES)
    return True


def open_batch(batch: Batch) -> list[Found]:
    return _batch.validate_json(unseal(batch.sealed, "a batch"))


def reject_records(import_run: Import, rejections: Sequence[Rejection]) -> None:
    if not rejections:
        return
    Import.objects.filter(pk=import_run.pk).update(rejected=F("rejected") + len(rejections))
    room = max(LISTED_REJECTIONS - import_run.rejections.count(), 0)
    RejectedRecord.objects.bulk_create(
        RejectedRecord(import_run=import_run, position=each.position, cause=each.cause)
        for each in rejections[:room]
    )


@transaction.atomic
def finish_reading(*, import_run: Import, problem: str = "") -> None:
    if _in_state(import_run, [State.RUNNING]).update(is_read=True, problem=problem):
        _erase(import_run.uploads.all())
        finish_if_done(import_run=import_run)


@transaction.atomic
def finish_if_done(*, import_run: Import) -> None:
    # The lock makes whichever of the reader and the last batch commits later see the other.
    latest = _in_state(import_run, [State.RUNNING]).select_for_update().first()
    if latest and latest.is_read and not latest.batches.exists():
        state = State.FAILED if latest.problem else State.DONE
        end_import(import_run=latest, state=state, problem=latest.problem)


@transaction.atomic
def end_import(*, import_run: Import, state: State, problem: str = "") -> None:
    """What is stored stays. What still waits is erased."""
    if _move(import_run, [*WAITING, State.RUNNING], state, problem=problem, sealed_choices=None):
        _erase(import_run.uploads.all())
        import_run.batches.all().delete()


@transaction.atomic
def cancel_import(*, import_run: Import, problem: str = "") -> None:
    only_previewed = import_run.state == State.PREVIEW
    end_import(import_run=import_run, state=State.CANCELLED, problem=problem)
    if only_previewed:
        Import.objects.filter(pk=import_run.pk, found=0).delete()


def discard_unclaimed(*, uploads: Collection[Upload]) -> None:
    _erase(Upload.objects.filter(pk__in=[upload.pk for upload in uploads], import_run=None))


def expire_uploads() -> None:
    _erase(Upload.objects.filter(import_run=None, created_at__lt=Now() - LONGEST_UPLOAD))
    for import_run in Import.objects.filter(state__in=WAITING, changed_at__lt=Now() - PATIENCE):
        problem = "Its questions went unanswered for an hour, so the file was erased."
        cancel_import(import_run=import_run, problem=problem)


def _erase(uploads: QuerySet[Upload]) -> None:
    Chunk.objects.filter(upload__in=uploads).delete()
    uploads.delete()


def _sealed(choices: Choices) -> bytes:
    return seal(choices.model_dump_json().encode(), queries.CHOICES)


def _in_state(import_run: Import, states: Collection[State]) -> QuerySet[Import]:
    return Import.objects.filter(pk=import_run.pk, state__in=states)


def _move(import_run: Import, allowed: Collection[State], state: State, **columns: object) -> bool:
    return bool(_in_state(import_run, allowed).update(state=state, changed_at=Now(), **columns))
