from datetime import datetime
from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from portal.accounts.access import ProjectRequest
from portal.api.access import READ, WRITE
from portal.api.inputs import require_valid
from portal.api.paging import Cursor, Page, page_of
from portal.gates.actions import hand_over_suite
from portal.gates.queries import gating_version, suite_of
from portal.transcripts.queries import held
from portal.triage.actions import changes
from portal.triage.actions.sightings import record_items_seen
from portal.triage.forms import QueueForm
from portal.triage.models import Cause, Failure

router = Router(tags=["Failures"])


class FailureOut(Schema):
    id: int
    transcript_id: int
    rubric: str | None = Field(None, alias="rubric.slug")
    state: str
    score: float | None = Field(None, alias="result.score")
    reason: str | None = Field(None, alias="result.reason")
    note: str
    cause: str
    ticket: str
    is_regression: bool
    created_at: datetime


class Filters(Cursor):
    tab: str = Field(
        "", description="A state: failed, flagged, trial, spot_check, unscored, decided or fixed."
    )
    rubric: str = ""
    run: str = ""
    cause: str = ""


def _released(request: ProjectRequest, failures: Any) -> Any:
    return failures.exclude(transcript__in=held(request.project)).select_related("rubric", "result")


@router.get("failures", auth=READ, response=Page[FailureOut])
def list_failures(request: ProjectRequest, filters: Query[Filters]) -> Any:
    """Without those whose transcripts are held for a redaction review."""
    form = QueueForm(filters.model_dump(), project=request.project)
    require_valid(form)
    page = page_of(_released(request, form.failures(filters.tab)), filters)
    record_items_seen(user=request.user, failures=page["items"])
    return page


class Decision(Schema):
    cause: Cause
    fixed: bool = False


@router.post("failures/{int:id}/decision", auth=WRITE, response=FailureOut)
def decide(request: ProjectRequest, id: int, decision: Decision) -> Failure:
    itself = request.project.failures.filter(pk=id)
    record_items_seen(user=request.user, failures=[get_object_or_404(_released(request, itself))])
    scope: dict[str, Any] = {"project": request.project, "failures": itself, "by": request.user}
    with transaction.atomic():
        changes.decide_failures(cause=decision.cause, **scope)
        if decision.fixed and itself.filter(fixed_at=None):
            changes.fix_failures(**scope)
    return itself.get()


@router.get("datasets/{slug}/suite", auth=WRITE)
def export_suite(request: ProjectRequest, slug: str, rubric: str) -> HttpResponse:
    """A pytest suite, as a zip file."""
    dataset = get_object_or_404(request.project.datasets, slug=slug)
    version = gating_version(request.project, rubric)
    archive = hand_over_suite(
        suite=suite_of(dataset, [version]), rubric=version.rubric, to=request.user
    )
    return HttpResponse(archive, content_type="application/zip")
