from collections.abc import Sequence
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from evals.result import Result, Status, Trouble
from portal.gates.models import GateRun
from portal.judges.models import Judge
from portal.rubrics.models import Version
from portal.runs.actions import end_run, start_run, store_results
from portal.runs.cases import PAGE, open_cases
from portal.runs.models import Run, State
from portal.transcripts.actions import lock_transcripts

OUT_OF_TIME = Result(
    status=Status.UNSCORED,
    trouble=Trouble.TIMEOUT,
    reason="The run's time limit passed before this was scored.",
)


@transaction.atomic
def start_gate(*, versions: Sequence[Version], judge: Judge | None, **options: Any) -> Run:
    for version in versions:
        if not version.is_approved:
            raise ValidationError(f"{version} is not approved, so it cannot gate a build.")
    if judge and judge.failed_check:
        raise ValidationError(f"{judge} failed the judge check, so it cannot gate a build.")
    options["afresh"] = True
    run = start_run(versions=versions, judge=judge, **options)
    GateRun.objects.create(run=run)
    return run


@transaction.atomic
def call_time(*, run: Run) -> None:
    """End the run now. What it has not scored is unscored, so that no report leaves it out."""
    lock_transcripts(run.project)
    if end_run(run=run, state=State.DONE):
        versions = list(run.versions.all())
        cases = open_cases(run, versions, {version.pk: OUT_OF_TIME for version in versions})
        while page := list(islice(cases, PAGE)):
            store_results(run=run, cases=page)
