"""What a format's reader hands on: text whose speakers, dates and grouping are not yet settled."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from evals.conversation import Metadata, ToolCall
from evals.readers.choices import Choices
from evals.readers.fields import text
from evals.readers.outcomes import UnreadableError

HUMAN_AGENT = "human agent"


class Message(NamedTuple):
    speaker: str  # As the file names it.
    content: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""
    name: str = ""
    retrieval_context: tuple[str, ...] = ()
    human: bool = False


def shown(speaker: str, content: Any, card: Any) -> Message:
    """A bot's message. Its cards and buttons are not its words, so they ride along as a call."""
    calls = (ToolCall(name="show_card", arguments=text(card)),) if card else ()
    return Message(speaker, text(content), calls)


@dataclass(slots=True, kw_only=True, repr=False)
class Located:
    position: str = ""
    file: str = ""  # The position of its file, zip member or sheet.


@dataclass(slots=True, repr=False)
class Draft(Located):
    """A conversation or, with `part_of`, some of its messages."""

    format: str
    messages: list[Message]
    id: str = ""
    when: Any = None
    metadata: Metadata = field(default_factory=dict)
    part_of: str = ""
    sequence: float | None = None
    fault: str = ""  # Why its whole conversation must be rejected.


Kind = Literal["model", "tool", "retriever", "aside", ""]


@dataclass(slots=True, repr=False)
class Span(Located):
    """One step of a trace. The span that stands for a whole trace has the trace's id."""

    format: str
    trace: str
    id: str
    parent: str = ""
    session: str = ""
    kind: Kind = ""
    name: str = ""
    when: Any = None
    input: Any = None
    output: Any = None
    metadata: Metadata = field(default_factory=dict)


@dataclass(slots=True, repr=False)
class Failure(Located):
    error: UnreadableError


Piece = Draft | Span | Failure


class Entry(NamedTuple):
    """One value of a file. An UnreadableError stands for one that could not be parsed."""

    position: str
    value: Any


@dataclass(slots=True, repr=False)
class Context:
    """A record's surroundings."""

    choices: Choices
    scope: str  # Names the table or array that holds the record.
    position: str
    number: int
    sample: Sequence[Any]  # The first records of that table or array.
    memory: dict[Any, Any]  # What a format's reader keeps from one of those records to the next.
