from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse


@contextmanager
def reporting(request: HttpRequest) -> Iterator[None]:
    """Show an action's refusal as a notice on the next page."""
    try:
        yield
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))


def is_polling(request: HttpRequest) -> bool:
    return request.headers.get("HX-Target", "").endswith("#progress")


def refresh() -> HttpResponse:
    """Tell a polling page to reload, because what it waited for has ended."""
    return HttpResponse(status=204, headers={"HX-Refresh": "true"})
