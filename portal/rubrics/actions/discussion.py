import re

from django.core.exceptions import ValidationError
from django.db import transaction

from evals.rubric import GEvalRubric
from portal.accounts.models import Project, User
from portal.rubrics.actions.versions import lock_rubric, revise_rubric
from portal.rubrics.models import Example, Remark, Thread, Version


@transaction.atomic
def start_thread(
    *,
    version: Version,
    text: str,
    by: User,
    suggestion: str = "",
    step: str = "",
    example: Example | None = None,
) -> Thread:
    thread = version.threads.create(step=step, example=example)
    add_remark(thread=thread, text=text, suggestion=suggestion, by=by)
    return thread


@transaction.atomic
def add_remark(*, thread: Thread, text: str, by: User, suggestion: str = "") -> None:
    """A reply opens a resolved thread again."""
    remark = thread.remarks.create(author=by, text=text, suggestion=suggestion)
    remark.mentions.set(_mentioned(thread.version.rubric.project, text))
    resolve_thread(thread=thread, by=None)


def _mentioned(project: Project, text: str) -> list[User]:
    """Members named after an @, in full or by their first name."""
    members = list(User.objects.filter(memberships__project=project))
    found = []
    for names in ((user.name for user in members), (user.name.split()[0] for user in members)):
        rest = text
        for user, name in zip(members, names, strict=True):
            mention = re.compile(rf"(?<!\w)@{re.escape(name)}(?!\w)", re.IGNORECASE)
            if mention.search(text):
                found.append(user)
                rest = mention.sub("", rest)
        text = rest  # "@Dana Lee" does not also call every other Dana.
    return found


def resolve_thread(*, thread: Thread, by: User | None) -> None:
    """With nobody, it is open again."""
    Thread.objects.filter(pk=thread.pk).update(resolved_by=by)


@transaction.atomic
def accept_suggestion(*, remark: Remark, by: User) -> Version:
    thread = remark.thread
    rubric = thread.version.rubric
    lock_rubric(rubric)
    now = rubric.latest.definition
    change: dict[str, object]
    if not isinstance(now, GEvalRubric):
        raise ValidationError("This rubric has no criteria or steps to reword.")
    if thread.step in now.steps:
        change = {"steps": tuple(remark.suggestion if s == thread.step else s for s in now.steps)}
    elif not thread.step and now.criteria == thread.version.stored.get("criteria"):
        change = {"criteria": remark.suggestion}
    else:
        raise ValidationError("That wording has changed since. Edit the rubric to bring this in.")
    note = f"Accepted wording by {remark.author}."
    remark.accepted_in = version = revise_rubric(
        rubric=rubric, definition=now.model_copy(update=change), note=note, by=by
    )
    remark.save(update_fields=["accepted_in"])
    resolve_thread(thread=thread, by=by)
    return version
