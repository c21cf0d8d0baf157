"""What routes take beside their schemas: a file as the body, or a page's filters."""

from typing import Any

from django.core.exceptions import ValidationError
from django.forms import BaseForm


def body_of(*content_types: str) -> dict[str, Any]:
    """Tells OpenAPI of a route that takes a file as its whole body."""
    schema = {"schema": {"type": "string", "format": "binary"}}
    return {"requestBody": {"required": True, "content": dict.fromkeys(content_types, schema)}}


def require_valid(filters: BaseForm) -> None:
    if filters.errors:
        raise ValidationError([f"{name}: {errors[0]}" for name, errors in filters.errors.items()])
