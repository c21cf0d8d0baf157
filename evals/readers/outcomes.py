"""What reading gives back. No message or cause here ever holds a file's content."""

from dataclasses import dataclass

from evals.conversation import RawConversation


@dataclass(frozen=True, slots=True)
class Found:
    conversation: RawConversation
    position: str
    format: str


@dataclass(frozen=True, slots=True)
class Rejection:
    position: str
    cause: str


class UnreadableError(Exception):
    """The file is refused. Raised while one record is read, it rejects only that record."""


NOT_UTF8 = "It is not UTF-8 text. Save the file as UTF-8 (in Excel, as CSV UTF-8 or xlsx)."

# What picking apart a value of the wrong shape raises. Their messages may quote the value.
MISSHAPEN = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


def within(*positions: str) -> str:
    return ", ".join(filter(None, positions))
