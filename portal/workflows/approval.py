from django.db import transaction
from django.utils import timezone

from portal.accounts.models import User
from portal.rubrics.actions.discussion import start_thread
from portal.rubrics.actions.versions import give_review, lock_rubric
from portal.rubrics.approvals import approvals_of
from portal.rubrics.models import Rubric, State, Version
from portal.rubrics.queries import approval_rule
from portal.runs.trials import trial_of


@transaction.atomic
def review_version(*, version: Version, approves: bool, text: str, by: User) -> None:
    give_review(version=version, approves=approves, by=by)
    if text:
        start_thread(version=version, text=text, by=by)
    approve_if_ready(rubric=version.rubric)


@transaction.atomic
def approve_if_ready(*, rubric: Rubric) -> None:
    """The latest version is approved as soon as both the people and the examples agree."""
    lock_rubric(rubric)
    version = rubric.latest
    if version.state != State.IN_REVIEW or rubric.is_retired:
        return
    if approvals_of(version).are_complete and not trial_of(version).obstacle:
        version.state, version.approved_at = State.APPROVED, timezone.now()
        version.approved_under = approval_rule(rubric.project).roles
        version.save(update_fields=["state", "approved_at", "approved_under"])
