from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from evals.sanitizer.outcome import Sanitized
from portal.judges.models import Judge
from portal.rubrics.models import Example, Expectation, Rubric
from portal.transcripts.actions import erase_transcripts, write_transcript
from portal.transcripts.models import Origin, Transcript
from portal.work.actions import enqueue
from portal.work.models import Queue

MAX_EXAMPLES = 500


def add_example(
    *, rubric: Rubric, transcript: Transcript, evidence_turns: Sequence[int] = (), **columns: Any
) -> Example:
    """Adding a transcript again changes what is expected of it."""
    if any(turn >= transcript.turn_count for turn in evidence_turns):
        raise ValidationError(f"The conversation has only {transcript.turn_count} turns.")
    if rubric.examples.exclude(transcript=transcript).count() >= MAX_EXAMPLES:
        raise ValidationError(f"A rubric can have {MAX_EXAMPLES} examples. Use a dataset for more.")
    columns["evidence_turns"] = list(evidence_turns)
    return rubric.examples.update_or_create(transcript=transcript, defaults=columns)[0]


@transaction.atomic
def write_example(
    *, rubric: Rubric, sanitized: Sanitized, parent: Transcript | None = None, **columns: Any
) -> Example:
    if parent and parent.examples.filter(is_model_written=True).exists():
        columns["is_model_written"] = True
    transcript = write_transcript(
        project=rubric.project, sanitized=sanitized, parent=parent, origin=Origin.EXAMPLE
    )
    return add_example(rubric=rubric, transcript=transcript, **columns)


@transaction.atomic
def edit_example(*, example: Example, sanitized: Sanitized | None, **columns: Any) -> None:
    """Other words make another transcript, which has yet to get its verdict."""
    if sanitized:
        example.transcript = write_transcript(
            project=example.rubric.project,
            sanitized=sanitized,
            parent=example.transcript,
            origin=Origin.EXAMPLE,
        )
        example.save(update_fields=["transcript"])
    add_example(rubric=example.rubric, transcript=example.transcript, **columns)


def accept_example(*, example: Example) -> None:
    Example.objects.filter(pk=example.pk).update(is_proposed=False)


@transaction.atomic
def remove_example(*, example: Example) -> None:
    transcript = example.transcript
    example.delete()
    is_in_use = transcript.examples.exists() or transcript.children.exists()
    if transcript.origin == Origin.EXAMPLE and not is_in_use:
        erase_transcripts(ids=[transcript.pk])


@transaction.atomic
def ask_for_counterexamples(*, rubric: Rubric, judge: Judge) -> None:
    if rubric.latest.lacks_steps:
        raise ValidationError("The judge writes one counterexample for each step. Add steps first.")
    if not (passing := rubric.examples.filter(expect=Expectation.PASS).first()):
        raise ValidationError("The judge breaks a passing example. Add one first.")
    idle = Rubric.objects.filter(pk=rubric.pk, is_proposing=False)
    if idle.update(is_proposing=True, proposal_problem=""):
        ids = (rubric.pk, passing.transcript_id, judge.pk)
        enqueue("portal.rubrics.jobs.propose", *ids, queue=Queue.INTERACTIVE, aside=True)


def end_proposing(*, rubric_id: int, problem: str = "") -> None:
    Rubric.objects.filter(pk=rubric_id).update(is_proposing=False, proposal_problem=problem)
