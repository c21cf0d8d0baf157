"""Questions that a file leaves open, and the uploader's answers. Both may hold raw text."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Self

from pydantic import Field

from evals.readers.fields import legible
from evals.readers.outcomes import UnreadableError
from evals.value import Value

ROLES = {
    "user": "User",
    "assistant": "Assistant (the bot)",
    "human": "Human agent",
    "system": "System",
    "tool": "Tool",
    "skip": "Skip these messages",
    "text": "Not a speaker: part of the message above",
}
COLUMNS = {
    "id": "the conversation's id",
    "role": "who is speaking, if each row is one message",
    "content": "the text, if each row is one message",
    "user": "what the user said, if each row is a question and its reply",
    "assistant": "the reply, if each row is a question and its reply",
    "messages": "the whole conversation, if each row is one",
    "date": "the date",
    "turn": "the message's number in its conversation",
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

    def check(self) -> None:
        if not self.columns.keys() <= COLUMNS.keys():
            raise UnreadableError(f"A column's field must be one of: {', '.join(COLUMNS)}.")
        if not set(self.speakers.values()) <= ROLES.keys():
            raise UnreadableError(f"A speaker's role must be one of: {', '.join(ROLES)}.")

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


def ask_speaker(name: str, *, in_prose: bool) -> Question:
    roles = {role: label for role, label in ROLES.items() if in_prose or role != "text"}
    return _question(f"speaker:{name}", f"Who is “{name}”?", roles)


def ask_column(field: str, headers: Iterable[str]) -> Question:
    options = {"": "None"} | {header: header for header in headers}
    return _question(f"column:{field}", f"Which column holds {COLUMNS[field]}?", options)


def ask_dates() -> Question:
    options = {"day-first": "3 April (day first)", "month-first": "March 4 (month first)"}
    return _question("dates", "In this file, what would 03/04 mean?", options)


def _question(key: str, prompt: str, options: Mapping[str, str]) -> Question:
    listed = (Option(value=legible(v), label=legible(label)) for v, label in options.items())
    return Question(key=legible(key), prompt=legible(prompt), options=tuple(listed))


class AmbiguousError(UnreadableError):
    """The file needs answers. Its message is safe to store; its attributes hold raw text."""

    def __init__(self, questions: Iterable[Question], preview: Iterable[Iterable[str]]) -> None:
        self.questions = tuple(questions)
        self.preview = tuple(tuple(map(legible, row)) for row in preview)  # The header first.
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
    blank = "HEADER" if kind == "column" else "ROLE"
    values = ", ".join(shlex.quote(option.value) for option in question.options)
    return f"Pass --{kind} {shlex.quote(f'{subject}={blank}')}, where {blank} is one of: {values}"
