from datetime import timedelta
from itertools import islice

from django.db import transaction

from evals.readers import AmbiguousError, Rejection, UnreadableError
from portal.environment import SetupError
from portal.imports import actions, queries, storing
from portal.imports.batching import in_batches
from portal.imports.ledger import Ledger
from portal.imports.models import Batch, Import, State
from portal.imports.spool import SpoolGoneError
from portal.transcripts.identity import Identity
from portal.transcripts.queries import hash_key, policy_of, settings_of
from portal.transcripts.sanitizing import load_sanitizer
from portal.work.jobs import on_giving_up


def stop_reading(import_id: int) -> None:
    for import_run in Import.objects.filter(pk=import_id):
        problem = "Reading the file broke several times. The worker's log says where."
        actions.finish_reading(import_run=import_run, problem=problem)


@on_giving_up(stop_reading)
def read_files(import_id: int) -> None:
    if not (import_run := Import.objects.filter(pk=import_id, state=State.RUNNING).first()):
        return
    if import_run.is_read:
        return
    try:
        spools, records = queries.open_records(import_run)
        for batch in in_batches(islice(records, import_run.found, None)):
            share = spools.share_read
            if not actions.queue_records(import_run=import_run, records=batch, share_read=share):
                return
    except SpoolGoneError:
        return
    except AmbiguousError as error:
        actions.pause_for_questions(import_run=import_run, problem=str(error))
    except UnreadableError as error:
        actions.finish_reading(import_run=import_run, problem=str(error))
    else:
        actions.finish_reading(import_run=import_run)


@transaction.atomic
def reject_batch(batch_id: int) -> None:
    for batch in Batch.objects.filter(pk=batch_id):
        cause = "Sanitizing broke several times on the batch that holds it."
        rejections = [Rejection(record.position, cause) for record in actions.open_batch(batch)]
        actions.reject_records(batch.import_run, rejections)
        batch.delete()
        actions.finish_if_done(import_run=batch.import_run)


@on_giving_up(reject_batch)
def sanitize_batch(batch_id: int) -> timedelta | None:
    if not (
        batch := Batch.objects.select_related("import_run__project").filter(pk=batch_id).first()
    ):
        return None
    project = batch.import_run.project
    revision, key = settings_of(project).redaction_revision, hash_key(project)
    records = [(Identity.of(each.conversation, key), each) for each in actions.open_batch(batch)]
    ledger = Ledger(project, [identity for identity, _ in records])
    new = {i: record.conversation for i, record in reversed(records) if not ledger.is_settled(i)}
    try:
        outcomes = load_sanitizer().sanitize(list(new.values()), policy_of(project)) if new else []
        storing.store_batch(
            batch=batch,
            records=records,
            outcomes=dict(zip(new, outcomes, strict=True)),
            redaction_revision=revision,
        )
    except storing.StaleBatchError:
        return timedelta(0)
    except SetupError as error:
        actions.end_import(import_run=batch.import_run, state=State.FAILED, problem=str(error))
    return None


def expire_uploads() -> timedelta:
    actions.expire_uploads()
    return timedelta(minutes=5)
