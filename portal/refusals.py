"""An action refuses with a ValidationError, and a broken set-up with a SetupError."""

from django.core.exceptions import ValidationError


def words_of(refusal: BaseException) -> str:
    """Only for errors whose messages are written for people, and so quote no data."""
    return " ".join(refusal.messages) if isinstance(refusal, ValidationError) else str(refusal)
