from django.core.exceptions import ValidationError
from django.utils.text import slugify

MAX_LENGTH = 100


def slug_of(name: str) -> str:
    """How URLs and commands refer to a project, dataset, rubric or judge of this name."""
    if len(name) > MAX_LENGTH:
        raise ValidationError(f"A name can have at most {MAX_LENGTH} characters.")
    if not (slug := slugify(name, allow_unicode=True)):
        raise ValidationError("A name needs at least one letter or digit.")
    return slug
