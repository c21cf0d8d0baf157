from django.db import transaction
from django.db.models import F
from django.utils import timezone

from evals.sanitizer.policy import Policy
from portal.accounts.models import Project
from portal.redaction.models import Sweep
from portal.transcripts.actions import change_settings, lock_transcripts
from portal.transcripts.models import RemovedValue
from portal.work.actions import enqueue


def note_stricter_redaction(*, project: Project) -> None:
    """Batches that are being sanitized by the earlier rules start again."""
    change_settings(project=project, redaction_revision=F("redaction_revision") + 1)


@transaction.atomic
def change_policy(*, project: Project, policy: Policy, require_review: bool) -> None:
    stored = policy.model_dump(mode="json", exclude_defaults=True)
    change_settings(project=project, policy=stored, require_review=require_review)
    note_stricter_redaction(project=project)


@transaction.atomic
def begin_sweep(*, project: Project, resanitizes: bool) -> Sweep:
    """It takes over from one that is under way, and starts from the beginning."""
    lock_transcripts(project)
    for earlier in project.sweeps.filter(ended_at=None):
        resanitizes |= earlier.resanitizes
    project.sweeps.all().delete()
    sweep = project.sweeps.create(resanitizes=resanitizes, total=project.transcripts.count())
    enqueue("portal.redaction.jobs.sweep", sweep.pk)
    return sweep


@transaction.atomic
def cancel_sweep(*, project: Project) -> None:
    """Only applying the policy can be cancelled. Values that were removed everywhere still go."""
    lock_transcripts(project)
    if project.sweeps.filter(ended_at=None, resanitizes=True).delete()[0]:  # noqa: SIM102
        if project.removed_values.filter(family=None).exists():
            begin_sweep(project=project, resanitizes=False)


def end_sweep(*, sweep_id: int, problem: str = "") -> None:
    Sweep.objects.filter(pk=sweep_id).update(ended_at=timezone.now(), problem=problem)


def forget_value(*, value: RemovedValue) -> None:
    """Later imports keep it. What has been rewritten stays so."""
    value.delete()
