"""What sanitizing one conversation gives."""

from pydantic import Field

from evals.conversation import Conversation
from evals.value import Value


class Sanitized(Value):
    conversation: Conversation
    doubt: float = Field(ge=0, le=1)  # Orders the redaction review. It is not a probability.
    uncovered_language: bool


class Refusal(Value):
    cause: str  # Never quotes the conversation.


class ModelUnavailableError(Exception):
    """The name model cannot be loaded, so nothing can be sanitized."""
