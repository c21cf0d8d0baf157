from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

from portal.environment import SetupError


class Renderer(TemplatesSetting):
    form_template_name = "forms/_form.html"
    field_template_name = "forms/_field.html"


class LinesField(forms.CharField):
    """A list of texts, typed one to a line."""

    def __init__(self, *, rows: int = 3, **kwargs: Any) -> None:
        super().__init__(widget=textarea(rows), **{"required": False, **kwargs})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


def textarea(rows: int, **attrs: str) -> forms.Textarea:
    return forms.Textarea({"rows": rows, **attrs})


def posted(request: HttpRequest, button: str = "") -> QueryDict | None:
    """The data to bind a form to. On a page with several forms, name this one's button."""
    is_sent = button in request.POST if button else request.method == "POST"
    return request.POST if is_sent else None


@contextmanager
def reporting_to(form: forms.BaseForm) -> Iterator[None]:
    """Show an action's refusal on the form, which keeps what was typed."""
    try:
        yield
    except ValidationError as error:
        form.add_error(None, error)
    except SetupError as error:
        form.add_error(None, str(error))
