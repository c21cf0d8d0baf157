from datetime import datetime
from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from evals.exports import FORMATS
from evals.readers import Choices
from portal.accounts.access import ProjectRequest
from portal.api.access import DELETE, INGEST, READ, WRITE
from portal.api.inputs import body_of, require_valid
from portal.api.paging import Cursor, Page, page_of
from portal.datasets.queries import exportable, members, with_sizes
from portal.imports.actions import create_import
from portal.imports.models import Import
from portal.imports.spool import refuse_if_too_large, spool
from portal.telemetry.actions import receive_spans
from portal.transcripts.actions import delete_transcripts
from portal.transcripts.filter_form import FilterForm
from portal.transcripts.models import Transcript
from portal.transcripts.queries import listed, settings_of

router = Router(tags=["Transcripts"])


class Rejected(Schema):
    position: str
    cause: str


class ImportOut(Schema):
    id: int
    state: str
    problem: str
    imported: int
    duplicates: int
    rejected: int
    rejections: list[Rejected]


class ImportOptions(Schema):
    dataset: str = Field(description="Created if it is new.")
    speaker: list[str] = Field([], description="NAME=ROLE, for a file that does not say.")
    column: list[str] = Field([], description="FIELD=HEADER, for a table that does not say.")
    day_first: bool | None = None


@router.post(
    "imports",
    auth=INGEST,
    response={202: ImportOut},
    openapi_extra=body_of("application/octet-stream"),
)
def start_import(request: ProjectRequest, options: Query[ImportOptions]) -> Import:
    """The body is a file of any format that Turnmark reads. Sending it again stores nothing new."""
    if not (size := int(request.headers.get("Content-Length") or 0)):
        raise ValidationError("Send the file as the body, with its Content-Length.")
    refuse_if_too_large(size)
    speakers, columns = (
        dict(p.partition("=")[::2] for p in given) for given in (options.speaker, options.column)
    )
    choices = Choices(speakers=speakers, columns=columns, day_first=options.day_first)
    upload = spool(request.project, request)  # type: ignore[arg-type]
    if upload.size != size:
        raise ValidationError("The body broke off. Send it again.")
    import_run = create_import(
        project=request.project,
        dataset_name=options.dataset,
        uploads=[upload],
        choices=choices,
        by=request.user,
    )
    import_run.refresh_from_db()
    return import_run


@router.get("imports/{int:id}", auth=INGEST, response=ImportOut)
def get_import(request: ProjectRequest, id: int) -> Import:
    """It has ended once its state is done, failed or cancelled. With questions, its problem says
    what is unclear: send the file again with the answers.
    """
    return get_object_or_404(request.project.imports, pk=id)


@router.post(
    "otlp/v1/traces",
    auth=INGEST,
    openapi_extra=body_of("application/x-protobuf", "application/json"),
)
def receive_traces(request: ProjectRequest, dataset: str = "Production") -> HttpResponse:
    """OTLP/HTTP. Spans wait, encrypted, until their session is idle."""
    is_json = request.content_type == "application/json"
    receive_spans(project=request.project, dataset_name=dataset, body=request.body, is_json=is_json)
    return HttpResponse(
        "{}" * is_json, content_type="application/json" if is_json else "application/x-protobuf"
    )


class TranscriptOut(Schema):
    id: int
    source_id: str
    origin: str
    date: datetime
    parent_id: int | None
    messages: list[dict[str, Any]]
    metadata: dict[str, Any]

    @staticmethod
    def resolve_messages(transcript: Transcript) -> list[dict[str, Any]]:
        return [turn.as_message() for turn in transcript.turns]


class Filters(Cursor):
    q: str = Field("", description="Words, or a source's id.")
    dataset: str = ""
    tag: str = ""
    key: str = Field("", description="A metadata key, to go with `value`.")
    value: str = ""
    since: str = Field("", description="A date, such as 2026-03-14.")
    until: str = ""


@router.get("transcripts", auth=READ, response=Page[TranscriptOut])
def list_transcripts(request: ProjectRequest, filters: Query[Filters]) -> Any:
    """Without those that are held for a redaction review."""
    given = QueryDict(mutable=True)
    given.update(filters.model_dump(exclude={"after", "limit"}))
    form = FilterForm(given, project=request.project)
    require_valid(form)
    released = form.transcripts().exclude(settings_of(request.project).held)
    return page_of(released.defer("search_text", "trail"), filters)


@router.get("transcripts/{int:id}", auth=READ, response=TranscriptOut)
def get_transcript(request: ProjectRequest, id: int) -> Transcript:
    project = request.project
    return get_object_or_404(listed(project).exclude(settings_of(project).held), pk=id)


@router.delete("transcripts/{int:id}", auth=DELETE, response={204: None})
def delete_transcript(request: ProjectRequest, id: int) -> None:
    """With everything that derives from it. No later import brings it back."""
    get_object_or_404(itself := listed(request.project).filter(pk=id))
    delete_transcripts(project=request.project, transcripts=itself)


class DatasetOut(Schema):
    slug: str
    name: str
    revision: int
    size: int


@router.get("datasets", auth=READ, response=Page[DatasetOut])
def list_datasets(request: ProjectRequest, cursor: Query[Cursor]) -> Any:
    return page_of(with_sizes(request.project), cursor)


@router.get("datasets/{slug}/export", auth=WRITE)
def export_dataset(
    request: ProjectRequest, slug: str, format: Literal["jsonl", "csv", "deepeval"] = "jsonl"
) -> StreamingHttpResponse:
    dataset, export = get_object_or_404(request.project.datasets, slug=slug), FORMATS[format]
    lines = export.write(exportable(request.project, members(dataset), dataset))
    return StreamingHttpResponse(lines, content_type=export.content_type)
