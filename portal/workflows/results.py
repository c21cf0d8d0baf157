from collections.abc import Sequence

from django.db import transaction

from portal.runs.actions import end_run, store_results
from portal.runs.cases import Case
from portal.runs.models import EVALUATIONS, Purpose, Run, State
from portal.triage.actions.queueing import note_stability, queue_results
from portal.webhooks.actions import announce_run
from portal.workflows.approval import approve_if_ready
from portal.workflows.playing import follow_scripts


@transaction.atomic
def record_results(*, run: Run, cases: Sequence[Case]) -> None:
    results = store_results(run=run, cases=cases)
    if run.purpose == Purpose.LIVE:
        follow_scripts(run=run, results=results)
    if run.purpose in EVALUATIONS:
        queue_results(project=run.project, results=results)
    note_stability(transcript_ids={result.transcript_id for result in results})


@transaction.atomic
def finish_run(*, run: Run, problem: str = "") -> None:
    state = State.STOPPED if problem else State.DONE
    if not end_run(run=run, state=state, problem=problem):
        return
    if run.purpose == Purpose.EXAMPLES:
        approve_if_ready(rubric=run.versions.get().rubric)
    elif run.purpose in EVALUATIONS:
        announce_run(run=run, state=state)
