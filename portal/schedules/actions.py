from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from evals.statistics.sampling import draw_sample
from portal.accounts.models import Project, User
from portal.refusals import words_of
from portal.rubrics.models import Rubric
from portal.rubrics.queries import version_in_force
from portal.runs.actions import score_transcripts, start_run
from portal.runs.models import Purpose, Run, State
from portal.schedules.models import Schedule
from portal.transcripts.actions import lock_transcripts
from portal.transcripts.models import Origin


@transaction.atomic
def create_schedule(
    *, project: Project, rubrics: Iterable[Rubric], by: User, **columns: Any
) -> None:
    if not columns["judge"] and any(version_in_force(r).definition.needs_judge for r in rubrics):
        raise ValidationError("These rubrics need a judge. An instance administrator can add one.")
    schedule = project.schedules.create(created_by=by, **columns)
    schedule.rubrics.set(rubrics)
    start_if_due(schedule=schedule)


def set_paused(*, schedule: Schedule, is_paused: bool) -> None:
    Schedule.objects.filter(pk=schedule.pk).update(is_paused=is_paused)


def delete_schedule(*, schedule: Schedule) -> None:
    schedule.delete()


@transaction.atomic
def start_if_due(*, schedule: Schedule) -> None:
    lock_transcripts(schedule.project)
    now = timezone.now()
    due = Schedule.objects.filter(pk=schedule.pk, is_paused=False, due_at__lte=now).first()
    if not due or due.runs.filter(state=State.RUNNING).exists():
        return
    try:
        with transaction.atomic():
            due.runs.add(_start(due))
        due.problem = ""
    except ValidationError as error:
        due.refresh_from_db()
        due.problem = words_of(error)
    period = timedelta(hours=due.hours)
    due.due_at += period * ((now - due.due_at) // period + 1)  # Missed turns are not made up for.
    due.save(update_fields=["due_at", "seen_up_to", "problem"])


def _start(schedule: Schedule) -> Run:
    versions = list(map(version_in_force, schedule.rubrics.filter(is_retired=False)))
    if not versions:
        raise ValidationError("Its rubrics are all retired.")
    common = {"versions": versions, "judge": schedule.judge, "by": None}
    if schedule.dataset:
        return start_run(dataset=schedule.dataset, afresh=True, **common)  # type: ignore[arg-type]
    imported = schedule.project.transcripts.filter(origin=Origin.IMPORTED)
    new = imported.filter(pk__gt=schedule.seen_up_to).exclude(children__origin=Origin.IMPORTED)
    if not (ids := list(new.values_list("pk", flat=True))):
        raise ValidationError("No new transcripts had come in.")
    schedule.seen_up_to = max(ids)
    drawn = draw_sample(dict.fromkeys(ids, ""), size=schedule.sample_size, seed=max(ids))
    subject = f"{len(drawn):,} of {len(ids):,} new transcripts"
    return score_transcripts(
        project=schedule.project, ids=drawn, purpose=Purpose.SAMPLE, subject=subject, **common
    )
