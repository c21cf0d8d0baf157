from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from evals.sanitizer.outcome import Sanitized
from evals.sanitizer.rewrite import remove_values
from portal.accounts.models import Project, User
from portal.transcripts import queries
from portal.transcripts.models import (
    Comment,
    Origin,
    Tag,
    Tombstone,
    Transcript,
    TranscriptSettings,
)

CHUNK = 2000


def lock_transcripts(project: Project) -> TranscriptSettings:
    """Until the transaction ends, nothing else stores, rewrites or deletes any in the project."""
    return TranscriptSettings.objects.select_for_update().get_or_create(project=project)[0]


def build_transcript(
    *, project: Project, sanitized: Sanitized, parent: Transcript | None = None, **columns: Any
) -> Transcript:
    """An unsaved transcript, without the values that people removed from its family."""
    transcript = Transcript(
        project=project,
        parent=parent,
        doubt=sanitized.doubt,
        uncovered_language=sanitized.uncovered_language,
        **columns,
    )
    conversation = sanitized.conversation
    if parent:
        transcript.family, transcript.fields = parent.family, parent.fields
        if remembered := queries.remembered_in(project, parent.family):
            conversation = remove_values(conversation, remembered)
    transcript.conversation = conversation
    return transcript


@transaction.atomic
def write_transcript(
    *,
    project: Project,
    sanitized: Sanitized,
    parent: Transcript | None = None,
    origin: Origin = Origin.WRITTEN,
) -> Transcript:
    lock_transcripts(project)
    transcript = build_transcript(
        project=project, sanitized=sanitized, parent=parent, origin=origin
    )
    if parent and parent.uncovered_language and not parent.reviewed_at:
        transcript.uncovered_language = True  # Copying is no way around a review.
    transcript.save()
    return transcript


@transaction.atomic
def delete_transcripts(*, project: Project, transcripts: QuerySet[Transcript]) -> int:
    """Delete them with all that derives from them, and keep later imports from undoing that."""
    lock_transcripts(project)
    ids = queries.with_derived(transcripts)
    imported = project.transcripts.filter(pk__in=ids, origin=Origin.IMPORTED)
    Tombstone.objects.bulk_create(
        (Tombstone(project=project, **row) for row in imported.values("source_key", "trail")),
        batch_size=CHUNK,
    )
    erase_transcripts(ids=ids)
    return len(ids)


def erase_transcripts(*, ids: Collection[int]) -> None:
    Transcript.objects.filter(pk__in=ids).only("pk").delete()


def tag_transcripts(*, transcripts: QuerySet[Transcript], names: Collection[str]) -> None:
    ids = transcripts.values_list("pk", flat=True)
    tags = (Tag(transcript_id=pk, name=name) for pk in ids for name in names)
    Tag.objects.bulk_create(tags, batch_size=CHUNK, ignore_conflicts=True)


def untag_transcripts(*, transcripts: QuerySet[Transcript], names: Collection[str]) -> None:
    Tag.objects.filter(transcript__in=transcripts, name__in=names).delete()


@transaction.atomic
def annotate_transcript(
    *, transcript: Transcript, tags: Collection[str], fields: Mapping[str, str]
) -> None:
    itself = Transcript.objects.filter(pk=transcript.pk)
    itself.update(fields=fields)
    transcript.tags.exclude(name__in=tags).delete()
    tag_transcripts(transcripts=itself, names=tags)


def mark_reviewed(*, transcripts: QuerySet[Transcript], by: User) -> int:
    return transcripts.filter(reviewed_at=None).update(reviewed_at=timezone.now(), reviewed_by=by)


def mark_unreviewed(*, transcripts: QuerySet[Transcript]) -> None:
    transcripts.update(reviewed_at=None, reviewed_by=None)


def add_comment(*, transcript: Transcript, turn: int | None, text: str, by: User) -> Comment:
    return transcript.comments.create(turn=turn, text=text, author=by)


def delete_comment(*, comment: Comment) -> None:
    comment.delete()


@transaction.atomic
def change_settings(*, project: Project, **changes: Any) -> None:
    settings = lock_transcripts(project)
    TranscriptSettings.objects.filter(pk=settings.pk).update(**changes)
