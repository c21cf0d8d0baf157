from datetime import datetime
from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema
from ninja import Status as Reply

from evals.gating import worst
from evals.result import Status
from portal.accounts.access import ProjectRequest
from portal.api.access import READ, WRITE
from portal.api.paging import Cursor, Page, page_of
from portal.calibration.actions.sightings import record_sightings
from portal.console import Exit
from portal.gates import queries, reports
from portal.gates.actions import start_gate
from portal.gates.checks import Bar, Check
from portal.gates.subjects import subject_named
from portal.judges.actions import choose_judge
from portal.runs import exports
from portal.runs.actions import cancel_run
from portal.runs.models import Run, State
from portal.runs.queries import evaluations
from portal.runs.reports import reports_of

router = Router(tags=["Runs and results"])


class RunIn(Schema):
    dataset: str | None = None
    rubrics: list[str] = Field([], max_length=50, description="Slugs, or SLUG@VERSION.")
    bot: str | None = Field(None, description="Play scripts on it, in place of a dataset.")
    scripts: list[str] = Field([], max_length=500, description="Slugs. By default, all.")
    bot_version: str = ""
    judge: str | None = None
    repeats: int = 1
    afresh: bool = False
    gate: bool = Field(False, description="As `evaluate --gate`.")


class RunOut(Schema):
    id: int
    state: str
    problem: str
    subject: str
    is_trial: bool
    done: int
    total: int
    created_at: datetime


def _run(request: ProjectRequest, id: int) -> Run:
    return get_object_or_404(evaluations(request.project), pk=id)


@router.post("runs", auth=WRITE, response={202: RunOut})
def start_run(request: ProjectRequest, asked: RunIn) -> Run:
    named = asked.model_dump(exclude={"judge", "repeats", "gate"})
    subject = subject_named(request.project, is_gate=asked.gate, **named)
    if asked.judge == "local" and not request.user.is_instance_admin:
        raise ValidationError("Name the local judge by the slug on its page.")
    judge = choose_judge(name=asked.judge) if subject.needs_judge else None
    options: dict[str, Any] = {"judge": judge, "repeats": asked.repeats, "by": request.user}
    return start_gate(subject=subject, **options) if asked.gate else subject.start(**options)


@router.get("runs", auth=READ, response=Page[RunOut])
def list_runs(request: ProjectRequest, cursor: Query[Cursor]) -> Any:
    return page_of(evaluations(request.project), cursor)


@router.get("runs/{int:id}", auth=READ, response=RunOut)
def get_run(request: ProjectRequest, id: int) -> Run:
    return _run(request, id)


@router.post("runs/{int:id}/cancel", auth=WRITE, response=RunOut)
def cancel(request: ProjectRequest, id: int) -> Run:
    cancel_run(run=_run(request, id))
    return _run(request, id)


class Requirement(Schema):
    min_pass_rate: float | None = Field(None, ge=0, le=1)
    baseline: int | None = Field(None, description="An earlier run's id.")


class VerdictOut(Schema):
    state: str
    exit_status: int | None = Field(description="That of `evaluate`. Null while it runs.")
    summary: list[str]


def _checks(request: ProjectRequest, run: Run, required: Requirement) -> list[Check]:
    versions, number = list(run.versions.all()), required.baseline
    baseline = None if number is None else queries.baseline_run(run.project, number, versions)
    record_sightings(user=request.user, results=run.results.all())
    bar = Bar(hasattr(run, "gate"), required.min_pass_rate, baseline)
    return [queries.check_of(report, bar) for report in reports_of(run)]


@router.get("runs/{int:id}/verdict", auth=READ, response={200: VerdictOut, 202: VerdictOut})
def get_verdict(request: ProjectRequest, id: int, required: Query[Requirement]) -> Any:
    """The status is 202 while it runs."""
    run = _run(request, id)
    if run.state == State.RUNNING:
        return Reply(202, {"state": run.state, "exit_status": None, "summary": []})
    if run.state != State.DONE:
        return {"state": run.state, "exit_status": Exit.BAD_USAGE, "summary": [run.problem]}
    checks = _checks(request, run, required)
    lines = [line for check in checks for line in (*reports.as_text(check), *check.notes)]
    status = worst(check.outcome for check in checks).exit_status
    return {"state": run.state, "exit_status": status, "summary": lines}


class Cited(Schema):
    turn: int
    quote: str


class ResultOut(Schema):
    transcript: str = Field(description="The source's id.")
    transcript_number: int
    rubric: str
    version: int
    repeat: int
    status: Status
    score: float | None
    trouble: str | None
    reason: str
    evidence: list[Cited]
    reused_from_run: int | None


@router.get("runs/{int:id}/results", auth=READ, response=Page[ResultOut])
def list_results(
    request: ProjectRequest, id: int, cursor: Query[Cursor], status: Status | None = None
) -> Any:
    run = _run(request, id)
    results = run.results.filter(status=status) if status else run.results.all()
    page = page_of(results.only("run"), cursor)
    shown = run.results.filter(pk__in=[result.pk for result in page["items"]])
    record_sightings(user=request.user, results=shown)
    return page | {"items": list(exports.records(run, shown))}


@router.get("runs/{int:id}/export", auth=WRITE)
def export_run(
    request: ProjectRequest,
    id: int,
    required: Query[Requirement],
    format: Literal["json", "csv", "junit", "markdown"] = "json",
) -> HttpResponse | StreamingHttpResponse:
    if (run := _run(request, id)).state != State.DONE:
        raise ValidationError("Only a run that is done can be exported.")
    if format == "junit":
        return HttpResponse(
            reports.as_junit(_checks(request, run, required)), content_type="application/xml"
        )
    if format == "markdown":
        text = reports.as_markdown(run, _checks(request, run, required))
        return HttpResponse(text, content_type="text/markdown; charset=utf-8")
    record_sightings(user=request.user, results=run.results.all())
    write, content_type = exports.FORMATS[format]
    return StreamingHttpResponse(write(run), content_type=content_type)
