from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from evals.exports.suite import Suite, as_zip
from evals.result import Result, Status, Trouble
from portal.accounts.models import User
from portal.calibration.actions.sightings import record_case_sightings
from portal.gates.models import GateRun
from portal.gates.subjects import Subject
from portal.judges.models import Judge
from portal.rubrics.models import Rubric
from portal.runs.actions import end_run, store_results
from portal.runs.cases import PAGE, open_cases
from portal.runs.models import Run, State
from portal.transcripts.actions import lock_transcripts

OUT_OF_TIME = Result(
    status=Status.UNSCORED,
    trouble=Trouble.TIMEOUT,
    reason="The run's time limit passed before this was scored.",
)


@transaction.atomic
def start_gate(*, subject: Subject, judge: Judge | None, **options: Any) -> Run:
    for version in subject.versions:
        if not version.is_approved:
            raise ValidationError(f"{version} is not approved, so it cannot gate a build.")
    if judge and judge.failed_check:
        raise ValidationError(f"{judge} failed the judge check, so it cannot gate a build.")
    run = subject.start(judge=judge, **options)
    GateRun.objects.create(run=run)
    return run


def hand_over_suite(*, suite: Suite, rubric: Rubric, to: User) -> bytes:
    """As a zip file, whose expected verdicts the person has then seen."""
    [part] = suite.rubrics
    told = [each.transcript for each in part.cases if each.expect or each.unstable]
    record_case_sightings(user=to, about=rubric, ids=told)
    return as_zip(suite)


@transaction.atomic
def call_time(*, run: Run) -> None:
    """End the run now. What it has not scored is unscored, so that no report leaves it out."""
    lock_transcripts(run.project)
    if run.playings.filter(transcript=None).exists():
        end_run(
            run=run,
            state=State.STOPPED,
            problem="The time limit passed before the bot had played every script.",
        )
    elif end_run(run=run, state=State.DONE):
        versions = list(run.versions.all())
        cases = open_cases(run, versions, {version.pk: OUT_OF_TIME for version in versions})
        while page := list(islice(cases, PAGE)):
            store_results(run=run, cases=page)
