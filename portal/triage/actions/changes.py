"""What people do to items, one at a time or in bulk. Each returns the change that undoes it."""

import json
from collections import defaultdict
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Case, Expression, QuerySet, Value, When
from django.utils import timezone

from evals.result import Status
from portal.accounts.models import Project, User
from portal.rubrics.actions.examples import add_example
from portal.rubrics.models import Example, Expectation
from portal.triage.models import DECIDED, Cause, Change, Failure, Lane

UNDO_DEPTH = 20


@transaction.atomic
def change_failures(
    *, project: Project, failures: QuerySet[Failure], by: User, **columns: Any
) -> Change:
    rows = failures.order_by("pk").select_for_update(of=["self"])
    alike = defaultdict(list)
    for row in rows.values("pk", *columns):
        pk = row.pop("pk")
        alike[_as_json(row)].append(pk)
    if not alike:
        raise ValidationError("That changed nothing. Someone may have been there first.")
    Failure.objects.filter(pk__in=[pk for ids in alike.values() for pk in ids]).update(**columns)
    history = project.triage_changes.filter(by=by)
    history.filter(pk__in=history.values("pk")[UNDO_DEPTH - 1 :]).delete()
    plain = {name: value for name, value in columns.items() if not isinstance(value, Expression)}
    return project.triage_changes.create(
        by=by,
        after=json.loads(_as_json(plain)),
        before=[(json.loads(held), ids) for held, ids in alike.items()],
    )


def _as_json(columns: dict[str, Any]) -> str:
    return json.dumps(columns, default=str)  # Django's encoder would drop the microseconds.


def decide_failures(
    *, project: Project, failures: QuerySet[Failure], cause: str, by: User
) -> Change:
    """Without a cause, the decision is that nothing is wrong."""
    if not cause:
        failures = failures.filter(lane__in=[Lane.FLAGGED, Lane.SPOT_CHECK], fixed_at=None)
    decision = {"cause": cause, "decided_by_id": by.pk, "decided_at": timezone.now()}
    return change_failures(project=project, failures=failures, by=by, **decision)


def fix_failures(*, project: Project, failures: QuerySet[Failure], by: User) -> Change:
    explained = failures.filter(state=DECIDED).exclude(cause="")
    if not explained.exists():
        raise ValidationError("Only a failure that has been given a cause can be marked as fixed.")
    fix = {"fixed_at": timezone.now(), "reopened_by_id": None}
    return change_failures(project=project, failures=explained, by=by, **fix)


def reopen_failures(*, project: Project, failures: QuerySet[Failure], by: User) -> Change:
    cause = Case(When(lane=Lane.UNSCORED, then=Value(Cause.AVAILABILITY.value)), default=Value(""))
    blank = dict.fromkeys(["decided_by_id", "decided_at", "fixed_at"])
    decided = failures.exclude(decided_at=None)
    return change_failures(project=project, failures=decided, by=by, cause=cause, **blank)


@transaction.atomic
def overrule_judge(*, failure: Failure, by: User) -> Change:
    """Blame the rubric, and offer it the transcript as an example of the opposite verdict."""
    if not (failure.rubric and failure.result and failure.result.score is not None):
        raise ValidationError("There is no verdict here to overrule.")
    project = failure.project
    itself = project.failures.filter(pk=failure.pk)
    change = decide_failures(project=project, failures=itself, cause=Cause.RUBRIC, by=by)
    if not failure.rubric.examples.filter(transcript=failure.transcript_id).exists():
        was_failed = failure.result.status == Status.FAILED
        change.offered = add_example(
            rubric=failure.rubric,
            transcript=failure.transcript,
            expect=Expectation.PASS if was_failed else Expectation.FAIL,
            evidence_turns=failure.turns,
            note=f"{by} found that the judge {'failed' if was_failed else 'passed'} this wrongly.",
            is_proposed=True,
        )
        change.save(update_fields=["offered"])
    return change


@transaction.atomic
def undo_change(*, project: Project, by: User) -> list[int]:
    """Undo the person's last change, on the items that nothing has changed since. Return those."""
    if not (change := project.triage_changes.filter(by=by).select_for_update().first()):
        raise ValidationError("There is nothing to undo.")
    restored = []
    for columns, ids in change.before:
        untouched = project.failures.filter(pk__in=ids, **change.after)
        if "decided_at" in columns and "fixed_at" not in columns and not columns["decided_at"]:
            untouched = untouched.filter(fixed_at=None)  # A fix rests on the decision.
        ids = list(untouched.order_by("pk").select_for_update().values_list("pk", flat=True))
        Failure.objects.filter(pk__in=ids).update(**columns)
        restored += ids
    if restored:
        Example.objects.filter(pk=change.offered_id or 0, is_proposed=True).delete()
    change.delete()
    return restored
