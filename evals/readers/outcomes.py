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
