"""Recognise a file by its content and read the conversations in it."""

from evals.readers import limits
from evals.readers.choices import AmbiguousError, Choices, Option, Question
from evals.readers.files import read
from evals.readers.finishing import read_messages
from evals.readers.outcomes import Found, Rejection, UnreadableError

__all__ = [
    "AmbiguousError",
    "Choices",
    "Found",
    "Option",
    "Question",
    "Rejection",
    "UnreadableError",
    "limits",
    "read",
    "read_messages",
]
