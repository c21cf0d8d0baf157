"""Removing what the sanitizer missed: the one way in which a stored transcript changes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Model, QuerySet

from evals.conversation import Conversation
from evals.sanitizer.placeholders import PLACEHOLDER, Kind
from evals.sanitizer.policy import Remembered, fingerprint
from evals.sanitizer.rewrite import remove_values
from portal.accounts.models import Project, User
from portal.calibration.models import Label, Post
from portal.modes.models import Member, Mode
from portal.redaction.actions import begin_sweep, note_stricter_redaction
from portal.reductions.models import Reduction
from portal.rubrics.models import Example, Remark
from portal.runs.models import Result
from portal.runs.rewriting import carried_over
from portal.scripts.models import Exploration, Script
from portal.transcripts.actions import lock_transcripts
from portal.transcripts.models import Comment, Transcript
from portal.transcripts.queries import hash_key
from portal.transcripts.related_texts import rewrite_texts
from portal.triage.models import Failure

# Wherever people write about a transcript: the model, its text, and its way to the transcript.
NOTES: Sequence[tuple[Any, str, str]] = (
    (Comment, "text", "transcript"),
    (Example, "note", "transcript"),
    (Remark, "text", "thread__example__transcript"),
    (Label, "note", "transcript"),
    (Post, "text", "transcript"),
    (Failure, "note", "transcript"),
    (Failure, "ticket", "transcript"),
    (Mode, "name", "members__failure__transcript"),
    (Exploration, "reason", "transcript"),
    (Reduction, "reason", "failure__transcript"),
)


@transaction.atomic
def remove_value(
    *, transcript: Transcript, value: str, kind: Kind, everywhere: bool, by: User
) -> None:
    """The transcript and its relatives change at once, and the rest of the project by a sweep."""
    project = transcript.project
    try:
        digest = fingerprint(value, hash_key(project))
    except ValueError as error:
        raise ValidationError(str(error)) from None
    lock_transcripts(project)
    remembered = Remembered(key=hash_key(project), digests={digest: kind})
    family = list(project.transcripts.filter(family=transcript.family))
    if not rewrite_transcripts(family, remembered) and not everywhere:
        raise ValidationError("This transcript does not hold that text. Select whole words.")
    project.removed_values.update_or_create(
        digest=digest,
        family=None if everywhere else transcript.family,
        defaults={"kind": kind, "by": by},
    )
    note_stricter_redaction(project=project)
    project.triage_changes.all().delete()  # Undoing one could bring back a link with the value.
    if everywhere:
        begin_sweep(project=project, resanitizes=False)


def rewrite_transcripts(
    transcripts: Sequence[Transcript],
    remembered: Remembered | None,
    resanitized: Mapping[int, Conversation] | None = None,
) -> int:
    """Rewrite them and all that quotes them; count the changed. The caller holds the lock."""
    ids = [transcript.pk for transcript in transcripts]
    results = _by_transcript(Result.objects.all(), "transcript", ids)
    notes = [(_by_transcript(model.objects.all(), way, ids), text) for model, text, way in NOTES]
    scripts = _by_transcript(Script.objects.all(), "source", ids)
    changed = 0
    for transcript in transcripts:
        before = transcript.conversation
        after = (resanitized or {}).get(transcript.pk, before)
        after = remove_values(after, remembered) if remembered else after
        fields = rewrite_texts(list(transcript.fields.values()), before, after, remembered)
        if after != before or fields != list(transcript.fields.values()):
            transcript.conversation, transcript.rewrites = after, transcript.rewrites + 1
            transcript.fields = dict(zip(transcript.fields, fields, strict=True))
            transcript.save(update_fields=[*Transcript.CONTENT, "fields", "rewrites"])
            changed += 1
        _rewrite_results(results[transcript.pk], before, after, remembered)
        for script in scripts[transcript.pk]:
            _rewrite_script(script, before, after, remembered)
        for rows, column in notes:
            _rewrite_notes(rows[transcript.pk], column, before, after, remembered)
    return changed


def rewrite_discussions(project: Project, remembered: Remembered) -> None:
    """Remarks on rubrics and the names of modes belong to no transcript, but may quote any."""
    remarks = Remark.objects.filter(thread__version__rubric__project=project)
    nothing = Conversation(turns=())
    _rewrite_notes(list(remarks), "text", nothing, nothing, remembered)
    _rewrite_notes(list(project.modes.exclude(name="")), "name", nothing, nothing, remembered)
    for script in project.scripts.all():
        _rewrite_script(script, nothing, nothing, remembered)


def _rewrite_script(
    script: Script, before: Conversation, after: Conversation, remembered: Remembered | None
) -> None:
    """Its user turns may be copies. Each new placeholder gets a stand-in for a test value."""
    steps = script.stored["turns"]
    texts = rewrite_texts([step["user"] for step in steps], before, after, remembered)
    turns = [step | {"user": text} for step, text in zip(steps, texts, strict=True)]
    if turns != steps:
        blanks = {found[0]: "removed" for found in PLACEHOLDER.finditer(" ".join(texts))}
        script.stored |= {"turns": turns, "values": blanks | script.stored["values"]}
        script.save(update_fields=["stored"])


def _by_transcript(rows: QuerySet[Any], way: str, ids: Sequence[int]) -> dict[int, list[Any]]:
    grouped = defaultdict(list)
    for row in rows.filter(**{f"{way}__in": ids}).annotate(about=F(way)):
        grouped[row.about].append(row)
    return grouped


def _rewrite_results(
    rows: Sequence[Result], before: Conversation, after: Conversation, remembered: Remembered | None
) -> None:
    values = carried_over([row.value for row in rows], before, after, remembered)
    for row, value in zip(rows, values, strict=True):
        fields = rewrite_texts(list(row.fields.values()), before, after, remembered)
        if before != after or value != row.value or fields != list(row.fields.values()):
            if value.reason != row.reason:  # It is embedded again, and stays in its mode.
                Member.objects.filter(failure__transcript=row.transcript_id).update(vector=None)
            row.hold(value)
            row.fields = dict(zip(row.fields, fields, strict=True))
            row.reuse_key = ""  # It is a hash of the text that held the value.
            row.save()


def _rewrite_notes(
    rows: Sequence[Model],
    column: str,
    before: Conversation,
    after: Conversation,
    remembered: Remembered | None,
) -> None:
    old = [getattr(row, column) for row in rows]
    for row, was, text in zip(
        rows, old, rewrite_texts(old, before, after, remembered), strict=True
    ):
        if text != was:
            setattr(row, column, text)
            row.save(update_fields=[column])
