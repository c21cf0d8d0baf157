"""The REST API. Its routes call the same actions as the pages."""

from typing import Any

from django.core.exceptions import PermissionDenied, RequestDataTooBig, ValidationError
from django.db import DataError
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI

from portal.api.routes import failures, rubrics, runs, transcripts
from portal.environment import SetupError
from portal.refusals import words_of

api = NinjaAPI(
    title="Turnmark",
    version="1",
    description="A token belongs to one project, and acts with its member's roles.",
    docs_url=None,
)
for module in (transcripts, rubrics, runs, failures):
    api.add_router("", module.router)

# Each with its status and, where its own message will not do, another.
_REFUSALS = {
    ValidationError: (400, ""),
    SetupError: (400, ""),
    DataError: (400, "The request holds a value that cannot be stored, such as a null character."),
    PermissionDenied: (403, ""),
    Http404: (404, "This project has no such thing."),
    RequestDataTooBig: (413, "The body is over 20 MB."),
}


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    status, said = next(answer for kind, answer in _REFUSALS.items() if isinstance(error, kind))
    detail = said or words_of(error)
    return api.create_response(request, {"detail": detail}, status=status)


for kind in _REFUSALS:
    api.add_exception_handler(kind, _refuse)
