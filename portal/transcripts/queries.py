from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from evals.sanitizer.placeholders import Kind
from evals.sanitizer.policy import Policy, Remembered
from portal.accounts.models import Project
from portal.sealing import derive_key
from portal.transcripts.models import Origin, Tag, Transcript, TranscriptSettings

FACET_SAMPLE = 300
FACET_VALUES = 30


def settings_of(project: Project) -> TranscriptSettings:
    return TranscriptSettings.objects.get_or_create(project=project)[0]


def hash_key(project: Project) -> bytes:
    return derive_key(f"hashes of project {project.pk}")


def policy_of(project: Project, *, instead: Policy | None = None) -> Policy:
    """The project's policy, or one on trial, with the values that were removed everywhere."""
    policy = instead or Policy.model_validate(settings_of(project).policy)
    return policy.model_copy(update={"remembered": remembered_in(project)})


def remembered_in(project: Project, family: UUID | None = None) -> Remembered | None:
    values = project.removed_values.filter(Q(family=None) | Q(family=family))
    digests = {digest: Kind(kind) for digest, kind in values.values_list("digest", "kind")}
    return Remembered(key=hash_key(project), digests=digests) if digests else None


def listed(project: Project) -> QuerySet[Transcript]:
    return project.transcripts.exclude(origin__in=[Origin.EXAMPLE, Origin.SIMULATED])


def held(project: Project) -> QuerySet[Transcript]:
    return project.transcripts.filter(settings_of(project).held)


def least_certain(project: Project) -> QuerySet[Transcript]:
    waiting = project.transcripts.filter(reviewed_at=None)
    return waiting.order_by("-uncovered_language", "-doubt", "pk")


def older_than(project: Project, days: int) -> QuerySet[Transcript]:
    return listed(project).filter(date__lt=timezone.now() - timedelta(days=days))


def with_copies(ids: Collection[int]) -> set[int]:
    """These transcripts, and whatever people made from them."""
    found, made = set(ids), Transcript.objects.exclude(origin=Origin.IMPORTED)
    # Copies are few, and each is younger than its parent.
    for pk, parent in made.filter(parent__isnull=False).order_by("pk").values_list("pk", "parent"):
        if parent in found:
            found.add(pk)
    return found


def with_derived(transcripts: QuerySet[Transcript]) -> set[int]:
    """These transcripts, their copies, and every earlier or later form of an imported one."""
    families = transcripts.filter(origin=Origin.IMPORTED).values("family")
    relatives = Transcript.objects.filter(family__in=families).values_list("pk", flat=True)
    return with_copies({*relatives, *transcripts.values_list("pk", flat=True)})


def tag_names(project: Project) -> list[str]:
    tags = Tag.objects.filter(transcript__project=project)
    return list(tags.values_list("name", flat=True).distinct())


def metadata_facets(project: Project) -> dict[str, list[str]]:
    """The metadata keys of recent transcripts with some of their values, to offer in filters."""
    facets = defaultdict[str, set[str]](set)
    recent = listed(project).order_by("-pk").values_list("metadata", "fields")[:FACET_SAMPLE]
    for metadata, fields in recent:
        for key, value in (metadata | fields).items():
            if isinstance(value, str | int | float):
                facets[key].add(str(value).lower() if isinstance(value, bool) else str(value))
    return {
        key: sorted(value for value in facets[key] if len(value) <= 80)[:FACET_VALUES]
        for key in sorted(facets)
    }
