from typing import TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.utils.text import slugify

MAX_LENGTH = 100

Named = TypeVar("Named", bound=Model)


def slug_of(name: str) -> str:
    """How URLs and commands refer to a project, dataset, rubric or judge of this name."""
    if len(name) > MAX_LENGTH:
        raise ValidationError(f"A name can have at most {MAX_LENGTH} characters.")
    if not (slug := slugify(name, allow_unicode=True)):
        raise ValidationError("A name needs at least one letter or digit.")
    return slug


def find_by_name(candidates: QuerySet[Named], name: str) -> Named:
    if found := candidates.filter(slug=slug_of(name)).first():
        return found
    known = ", ".join(candidates.values_list("slug", flat=True)) or "none yet"
    kind = candidates.model._meta.verbose_name
    raise ValidationError(f"There is no {kind} “{name}”. There are: {known}.")
