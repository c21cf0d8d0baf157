"""Questions that a file leaves open, and the uploader's answers. Both may hold raw text."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Self

from pydantic import Field

from evals.readers.outcomes import UnreadableError
from evals.value import Value

ROLES = {
    "user": "User",
    "assistant": "Assistant (the bot)",
    "human": "Human agent",
    "system": "System",
    "tool": "Tool",
    "skip": "Skip these messages",
}


class Option(Value):
    value: str = Field(repr=False)
    label: str = Field(repr=False)


class Question(Value):
    key: str = Field(repr=False)  # "column:FIELD", "speaker:NAME" or "dates".
    prompt: str = Field(repr=False)
    options: tuple[Option, ...]


class Choices(Value):
    columns: dict[str, str] = Field(default={}, repr=False)  # An empty name means no such column.
    speakers: dict[str, str] = Field(default={}, repr=False)
    day_first: bool | None = None

    def answer(self, answers: Mapping[str, str]) -> Self:
        """These choices, with `{question.key: option.value}` added."""
        columns, speakers, day_first = dict(self.columns), dict(self.speakers), self.day_first
        for key, value in answers.items():
            match key.split(":", 1):
                case ["column", field]:
                    columns[field] = value
                case ["speaker", name]:
                    speakers[name] = value
                case ["dates"]:
                    day_first = value == "day-first"
        return type(self)(columns=columns, speakers=speakers, day_first=day_first)


class AmbiguousError(UnreadableError):
    """The file needs answers. Its message is safe to store; its attributes hold raw text."""

    def __init__(self, questions: Iterable[Question], preview: Iterable[Iterable[str]]) -> None:
        self.questions = tuple(questions)
        self.preview = tuple(map(tuple, preview))
        topics = dict.fromkeys(_TOPICS[q.key.partition(":")[0]] for q in self.questions)
        super().__init__(f"The file does not say {' or '.join(topics)}.")

    @property
    def hint(self) -> str:
        """How to answer on the command line."""
        return " ".join(f"{question.prompt} {_flag(question)}." for question in self.questions)


_TOPICS = {
    "column": "which column holds what",
    "speaker": "who each speaker is",
    "dates": "whether its dates put the day or the month first",
}


def _flag(question: Question) -> str:
    kind, _, subject = question.key.partition(":")
    if kind == "dates":
        return "Pass --day-first or --month-first"
    blank = "NAME" if kind == "column" else "ROLE"
    values = ", ".join(shlex.quote(option.value) for option in question.options)
    return f"Pass --{kind} {shlex.quote(f'{subject}={blank}')}, where {blank} is one of: {values}"
