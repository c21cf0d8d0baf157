from collections import Counter
from collections.abc import Collection, Iterator

from django.core.exceptions import ValidationError
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from evals.conversation import Conversation
from portal.accounts.models import Project
from portal.accounts.names import find_by_name
from portal.datasets.models import Dataset, Entry, Revision
from portal.transcripts.models import Transcript
from portal.transcripts.queries import settings_of


def dataset_named(project: Project, name: str) -> Dataset:
    return find_by_name(project.datasets.all(), name)


def members(dataset: Dataset, revision: int | None = None) -> QuerySet[Transcript]:
    """The transcripts that the dataset holds now, or held at that revision."""
    entries = dataset.entries.filter(removed=None)
    if revision is not None:
        present = Q(removed=None) | Q(removed__gt=revision)
        entries = dataset.entries.filter(present, added__lte=revision)
    return Transcript.objects.filter(
        project=dataset.project_id, pk__in=entries.values("transcript")
    )


def with_sizes(project: Project) -> QuerySet[Dataset]:
    entries = Entry.objects.filter(dataset=OuterRef("pk"), removed=None).values("dataset")
    size = Subquery(entries.annotate(n=Count("*")).values("n"))
    return project.datasets.annotate(size=Coalesce(size, 0)).order_by("name")


def datasets_holding(transcript: Transcript) -> QuerySet[Dataset]:
    return Dataset.objects.filter(entries__transcript=transcript, entries__removed=None)


def history(dataset: Dataset) -> list[tuple[Revision, int, int]]:
    """Each revision, with how many of the transcripts that still exist came and went in it."""
    came, went = Counter[int](), Counter[int | None]()
    for added, removed, count in dataset.entries.values_list("added", "removed").annotate(
        Count("pk")
    ):
        came[added] += count
        went[removed] += count
    revisions = dataset.revisions.select_related("created_by")
    return [(revision, came[revision.number], went[revision.number]) for revision in revisions]


def inherited_fields(project: Project, dataset: Dataset | None) -> dict[str, str]:
    return {**settings_of(project).fields, **(dataset.fields if dataset else {})}


def main_dataset(project: Project, ids: Collection[int]) -> Dataset | None:
    """Of the datasets that give their transcripts fields, the one that holds most of these."""
    held = project.datasets.exclude(fields={}).filter(
        entries__transcript__in=ids, entries__removed=None
    )
    return held.annotate(n=Count("entries")).order_by("-n", "pk").first()


def exportable(
    project: Project, transcripts: QuerySet[Transcript], dataset: Dataset | None
) -> Iterator[Conversation]:
    """The conversations that may leave: all but those that are held for review."""
    released = transcripts.exclude(settings_of(project).held).defer("search_text", "trail")
    if not released.exists():
        raise ValidationError("There is nothing to export. Held transcripts need a review first.")
    inherited = inherited_fields(project, dataset)
    return (each.inheriting(inherited) for each in released.order_by("pk").iterator(200))
