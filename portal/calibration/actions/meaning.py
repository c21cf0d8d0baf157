"""What labels mean: how imported values map to verdicts, which policy they answer, and disputes."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from portal.accounts.models import User
from portal.calibration import queries
from portal.calibration.actions.labelling import fill_task, own_question
from portal.calibration.models import Question, Task
from portal.rubrics.actions.versions import lock_rubric
from portal.rubrics.models import Rubric, Version
from portal.transcripts.models import Transcript


@transaction.atomic
def interpret_question(*, question: Question, rubric: Rubric | None, **columns: Any) -> None:
    Question.objects.filter(pk=question.pk).update(rubric=rubric, **columns)
    if rubric != question.rubric:
        question.versions.set([rubric.latest] if rubric else [])


def delete_question(*, question: Question) -> None:
    question.delete()


def keep_labels(*, version: Version) -> None:
    """A person says that this version only rewords the policy that the labels answer."""
    for question in queries.questions_in_doubt(version):
        question.versions.add(version)


@transaction.atomic
def ask_again(*, version: Version) -> None:
    """The old labels stay, but count no more. Each task starts afresh with the same items."""
    lock_rubric(version.rubric)
    outdated = [question.pk for question in queries.questions_in_doubt(version)]
    Question.objects.filter(pk__in=outdated).update(rubric=None)
    for old in Task.objects.filter(question__in=outdated).order_by("pk"):
        kept = ("subject", "is_random_sample", "labels_per_item", "created_by")
        task = own_question(rubric=version.rubric).tasks.create(
            **{name: getattr(old, name) for name in kept}
        )
        ids = list(old.items.order_by("pk").values_list("transcript", flat=True))
        fill_task(task=task, ids=ids, reviewers=[each.user for each in old.reviewers.all()])


def post_on_case(
    *, rubric: Rubric, transcript: Transcript, text: str, verdict: str, by: User
) -> None:
    """With a verdict it settles the case. Every label stays as it was given."""
    if not (text or verdict):
        raise ValidationError("Write something, or settle it with a verdict.")
    question = (
        rubric.questions.filter(labels__transcript=transcript).order_by("is_imported").first()
    )
    if not question:
        raise ValidationError("Nobody has labelled this conversation.")
    question.posts.create(transcript=transcript, author=by, text=text, verdict=verdict)
