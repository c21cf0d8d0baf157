from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse

from portal.environment import SetupError
from portal.refusals import words_of


@contextmanager
def reporting(request: HttpRequest) -> Iterator[None]:
    """Show an action's refusal as a notice on the next page."""
    try:
        yield
    except (ValidationError, SetupError) as error:
        messages.error(request, words_of(error))


def is_polling(request: HttpRequest) -> bool:
    return request.headers.get("HX-Target", "").endswith("#progress")


def refresh() -> HttpResponse:
    """Tell a polling page to reload, because what it waited for has ended."""
    return HttpResponse(status=204, headers={"HX-Refresh": "true"})
