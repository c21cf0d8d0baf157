from collections.abc import Collection, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet, Value

from evals.statistics.sampling import draw_sample
from portal.accounts.models import Project, User
from portal.accounts.names import slug_of
from portal.datasets.models import Dataset, Entry, Revision
from portal.transcripts.actions import CHUNK, lock_transcripts
from portal.transcripts.filters import metadata_value
from portal.transcripts.models import Transcript


def ensure_dataset(*, project: Project, name: str) -> Dataset:
    return project.datasets.get_or_create(slug=slug_of(name), defaults={"name": name})[0]


def begin_revision(*, dataset: Dataset, note: str, by: User | None, **columns: Any) -> Revision:
    """The caller holds the lock on the project's transcripts."""
    dataset.refresh_from_db(fields=["revision"])
    dataset.revision += 1
    dataset.save(update_fields=["revision"])
    return dataset.revisions.create(number=dataset.revision, note=note, created_by=by, **columns)


def change_entries(
    revision: Revision, *, add: Collection[int] = (), remove: Collection[int] = (), **marks: bool
) -> None:
    dataset, number = revision.dataset, revision.number
    dataset.entries.filter(removed=None, transcript__in=remove).update(removed=number, **marks)
    entries = (Entry(dataset=dataset, transcript_id=pk, added=number) for pk in add)
    Entry.objects.bulk_create(entries, batch_size=CHUNK, ignore_conflicts=True)


@transaction.atomic
def add_to_dataset(
    *,
    project: Project,
    name: str,
    transcripts: QuerySet[Transcript],
    description: str,
    by: User,
    size: int | None = None,
    seed: int = 0,
    stratum: str = "",
) -> Dataset:
    """Add them all or, given a size, a random sample that is stratified by a metadata key."""
    lock_transcripts(project)
    strata = dict(transcripts.values_list("pk", metadata_value(stratum) if stratum else Value("")))
    ids, sampling = sorted(strata), None
    if size:
        ids = draw_sample(strata, size=size, seed=seed)
        sampling = {"size": len(ids), "of": len(strata), "seed": seed, "stratum": stratum}
    dataset = ensure_dataset(project=project, name=name)
    if dataset.entries.filter(removed=None, transcript__in=ids).count() == len(ids):
        raise ValidationError(f"There is nothing to add that {dataset} does not hold already.")
    note = f"Added from: {description}"
    change_entries(begin_revision(dataset=dataset, note=note, by=by, sampling=sampling), add=ids)
    return dataset


@transaction.atomic
def drop_from_dataset(
    *, dataset: Dataset, transcripts: QuerySet[Transcript], description: str, by: User
) -> None:
    lock_transcripts(dataset.project)
    ids = list(transcripts.values_list("pk", flat=True))
    revision = begin_revision(dataset=dataset, note=f"Removed from: {description}", by=by)
    change_entries(revision, remove=ids, was_dropped=True)


@transaction.atomic
def freeze_revision(*, dataset: Dataset) -> int:
    """Return the number of the latest revision, to which nothing is added from now on."""
    lock_transcripts(dataset.project)
    dataset.refresh_from_db(fields=["revision"])
    dataset.revisions.filter(number=dataset.revision).update(is_frozen=True)
    return dataset.revision


def set_dataset_fields(*, dataset: Dataset, fields: Mapping[str, str]) -> None:
    dataset.fields = fields
    dataset.save(update_fields=["fields"])


@transaction.atomic
def delete_dataset(*, dataset: Dataset) -> None:
    """Its transcripts, and the results of its runs, stay."""
    lock_transcripts(dataset.project)
    dataset.delete()
