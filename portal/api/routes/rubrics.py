from io import BytesIO
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from portal.accounts.access import ProjectRequest
from portal.api.access import READ, WRITE
from portal.api.inputs import body_of
from portal.api.paging import Cursor, Page, page_of
from portal.api.routes.transcripts import Rejected
from portal.calibration.actions.importing import import_labels
from portal.calibration.actions.sightings import record_case_sightings
from portal.calibration.models import Label
from portal.datasets.queries import dataset_named
from portal.rubrics import queries
from portal.rubrics.actions.files import import_rubrics, parse_rubrics
from portal.rubrics.models import Rubric
from portal.scripts.actions.writing import import_scripts
from portal.transcripts.queries import held
from portal.transcripts.sanitizing import sanitize_in_worker

router = Router(tags=["Rubrics, scripts and labels"])


class VersionOut(Schema):
    number: int
    state: str
    definition: dict[str, Any] = Field(alias="stored")


class RubricOut(Schema):
    slug: str
    name: str
    is_retired: bool
    latest: VersionOut


@router.get("rubrics", auth=READ, response=Page[RubricOut])
def list_rubrics(request: ProjectRequest, cursor: Query[Cursor]) -> Any:
    return page_of(request.project.rubrics.prefetch_related("versions"), cursor)


@router.post(
    "rubrics", auth=WRITE, response=list[RubricOut], openapi_extra=body_of("application/yaml")
)
def send_rubrics(request: ProjectRequest) -> list[Rubric]:
    """The body is a rubric file. A rubric that differs from its latest version gets a new draft."""
    files = parse_rubrics(request.body)
    versions = import_rubrics(
        project=request.project, files=files, sanitize=sanitize_in_worker, by=request.user
    )
    return [version.rubric for version in versions]


@router.get("rubrics/{slug}/export", auth=WRITE)
def export_rubric(request: ProjectRequest, slug: str) -> HttpResponse:
    """Its latest version and its examples, as YAML."""
    rubric = get_object_or_404(request.project.rubrics, slug=slug)
    return HttpResponse(queries.as_yaml(request.project, [rubric]), content_type="application/yaml")


class ScriptOut(Schema):
    slug: str
    definition: dict[str, Any] = Field(alias="stored")


@router.get("scripts", auth=READ, response=Page[ScriptOut])
def list_scripts(request: ProjectRequest, cursor: Query[Cursor]) -> Any:
    return page_of(request.project.scripts.all(), cursor)


@router.post(
    "scripts", auth=WRITE, response=list[ScriptOut], openapi_extra=body_of("application/yaml")
)
def send_scripts(request: ProjectRequest) -> Any:
    """The body is a script file. A script replaces one of the same name."""
    return import_scripts(project=request.project, data=request.body)


class LabelOut(Schema):
    transcript_id: int
    turn: int | None
    question: str = Field(alias="question.slug")
    rater: str
    value: str
    evidence_turns: list[int]
    note: str
    is_blind: bool | None

    @staticmethod
    def resolve_rater(label: Label) -> str:
        return str(label.user or label.rater)


@router.get("labels", auth=READ, response=Page[LabelOut])
def list_labels(request: ProjectRequest, question: str, cursor: Query[Cursor]) -> Any:
    """`question` is a rubric's or an imported question's slug. This counts as seeing verdicts."""
    labels = Label.objects.filter(question__project=request.project, question__slug=question)
    released = labels.exclude(transcript__in=held(request.project))
    page = page_of(released.select_related("question", "user"), cursor)
    for each in {label.question for label in page["items"]}:
        ids = {label.transcript_id for label in page["items"] if label.question == each}
        record_case_sightings(user=request.user, about=each, ids=ids)
    return page


class ReceiptOut(Schema):
    imported: int
    unmatched: dict[str, int]
    ambiguous: dict[str, int]
    rejected: list[Rejected]


@router.post("labels", auth=WRITE, response=ReceiptOut, openapi_extra=body_of("text/csv"))
def send_labels(request: ProjectRequest, dataset: str = "") -> Any:
    """The body is a table of labels. `unmatched` and `ambiguous` count rows by their id."""
    among = dataset_named(request.project, dataset) if dataset else None
    return import_labels(project=request.project, file=BytesIO(request.body), dataset=among)
