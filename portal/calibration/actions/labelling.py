import random
from collections.abc import Collection, Sequence
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from evals.verdicts import Verdict
from portal.accounts.models import User
from portal.calibration import queries
from portal.calibration.models import Item, Label, Question, Reviewer, Task
from portal.datasets.models import Dataset
from portal.datasets.queries import members
from portal.rubrics.actions.versions import lock_rubric
from portal.rubrics.models import Rubric

HOLD = timedelta(minutes=10)


@transaction.atomic
def create_task(
    *,
    rubric: Rubric,
    dataset: Dataset,
    size: int,
    reviewers: Collection[User],
    labels_per_item: int,
    is_random_sample: bool,
    by: User,
) -> Task:
    """It samples the transcripts that no other task of the rubric has."""
    if labels_per_item > len(reviewers):
        raise ValidationError(
            f"Choose at least {labels_per_item} reviewers, or ask for fewer labels for each."
        )
    question = own_question(rubric=rubric)
    fresh = members(dataset).exclude(items__task__question=question)
    if not (ids := list(fresh.values_list("pk", flat=True))):
        raise ValidationError(f"{dataset} has no transcript that is not in a task already.")
    task = question.tasks.create(
        subject=f"{dataset}, revision {dataset.revision}",
        labels_per_item=labels_per_item,
        is_random_sample=is_random_sample,
        created_by=by,
    )
    fill_task(task=task, ids=random.sample(ids, min(size, len(ids))), reviewers=reviewers)
    return task


def own_question(*, rubric: Rubric) -> Question:
    lock_rubric(rubric)
    named = {"project": rubric.project, "name": rubric.name, "slug": rubric.slug}
    question, _ = rubric.questions.get_or_create(is_imported=False, defaults=named)
    if not question.labels.exists():
        question.versions.set([rubric.latest])
    return question


def fill_task(*, task: Task, ids: Sequence[int], reviewers: Collection[User]) -> None:
    Item.objects.bulk_create(Item(task=task, transcript_id=pk) for pk in ids)
    Reviewer.objects.bulk_create(Reviewer(task=task, user=user) for user in reviewers)


def join_task(*, task: Task, by: User) -> None:
    task.reviewers.get_or_create(user=by)


def delete_task(*, task: Task) -> None:
    """Its labels stay."""
    task.delete()


@transaction.atomic
def hand_out(*, reviewer: Reviewer, preferred: Item | None = None) -> Item | None:
    """The item that the reviewer had, while it has room for them, or else the first that has."""
    Task.objects.select_for_update().get(pk=reviewer.task_id)
    wanted = queries.wanted_from(reviewer.user).filter(task=reviewer.task).order_by("pk")
    had = preferred or (reviewer.item_id and wanted.filter(pk=reviewer.item_id).first())
    reviewer.item = had or wanted.first()
    reviewer.held_until = timezone.now() + HOLD
    reviewer.save(update_fields=["item", "held_until"])
    return reviewer.item


def give_label(*, item: Item, verdict: Verdict, turns: Sequence[int], note: str, by: User) -> Label:
    question, transcript = item.task.question, item.transcript
    assert question.rubric
    columns = {"value": verdict, "evidence_turns": list(turns), "note": note}
    is_blind = not queries.has_seen_a_verdict(by, question.rubric, transcript)
    label, _ = question.labels.get_or_create(
        transcript=transcript, user=by, defaults=columns | {"is_blind": is_blind}
    )
    if any(getattr(label, name) != value for name, value in columns.items()):
        raise ValidationError("You have labelled that one in another window, and that label stays.")
    return label


@transaction.atomic
def undo_label(*, task: Task, by: User) -> Label:
    """Take back the person's last label, and return it."""
    if not (label := queries.labels_in(task).filter(user=by).order_by("pk").last()):
        raise ValidationError("There is nothing to undo.")
    if label.transcript.posts.filter(question__rubric=task.question.rubric).exists():
        raise ValidationError("That label has been discussed, so it stays as it was.")
    Label.objects.filter(pk=label.pk).delete()
    return label
