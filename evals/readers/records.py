"""Recognising each record's format. A file may mix them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from evals.readers import limits
from evals.readers.choices import AmbiguousError, Choices
from evals.readers.drafts import Context, Entry, Failure, Piece
from evals.readers.fields import Record
from evals.readers.formats import FORMATS, chat, plain_text, promptfoo, rows
from evals.readers.formats.plain_text import Prose
from evals.readers.outcomes import MISSHAPEN, UnreadableError, within

SAMPLE = 30
ENVELOPE_DEPTH = 3
_PAGES = ("data", "items", "results", "records", "rows")


def pieces_in(entries: Iterator[Entry], file: str, choices: Choices) -> Iterator[Piece]:
    """Everything in one file, zip member or sheet. Trouble with it is a Failure, not an error."""
    failures: list[Failure] | None = []  # Those before the first sign of a conversation.
    try:
        for piece in _pieces(entries, file, choices):
            piece.file = file
            if failures is not None and isinstance(piece, Failure):
                failures.append(piece)
                if len(failures) == limits.MAX_LEADING_FAILURES:
                    break
                continue
            yield from failures or ()
            failures = None
            yield piece
    except UnreadableError as error:
        if failures is None:
            error = UnreadableError(f"The rest of it could not be read. {error}")
        yield Failure(error, position=file)
    else:
        if failures is not None:
            yield _summary(failures, file)


def _summary(failures: list[Failure], file: str) -> Failure:
    """A file without a single conversation is rejected once, for its first cause."""
    if not failures:
        return Failure(UnreadableError("It holds no messages."), position=file)
    start = failures[0]
    if len(failures) > 1 and not isinstance(start.error, AmbiguousError):
        others = f"The {len(failures) - 1:,} tried after it could not be read either."
        start.error = UnreadableError(f"{start.error} {others}")
    return start


def _pieces(entries: Iterator[Entry], file: str, choices: Choices) -> Iterator[Piece]:
    head = list(islice(entries, 1))
    if head and isinstance(head[0].value, dict) and "messages" not in head[0].value:
        head += islice(entries, SAMPLE - 1)  # Rows need a sample to tell their columns.
    sample = [entry.value for entry in head]
    memory: dict[Any, Any] = {}
    for number, entry in enumerate(chain(head, entries), 1):
        position = within(file, entry.position)
        yield from _read(entry.value, Context(choices, file, position, number, sample, memory))


def _read(value: Any, context: Context, depth: int = 0) -> Iterator[Piece]:
    try:
        for piece in _recognise(value, context, depth):
            piece.position = piece.position or context.position
            yield piece
    except UnreadableError as error:
        yield Failure(error, position=context.position)
    except MISSHAPEN:
        cause = "One of its fields is missing or has the wrong type."
        yield Failure(UnreadableError(cause), position=context.position)


def _recognise(value: Any, context: Context, depth: int) -> Iterable[Piece]:
    match value:
        case UnreadableError():
            return [Failure(value)]
        case Prose():
            return plain_text.read(value.text, context)
        case list() if chat.is_dialogue(value):
            return chat.read({"messages": value}, context)
        case list() if any(_is_record(item, depth) for item in value[:SAMPLE]):
            return _read_all(value, context, depth)
        case {"tests": [{"vars": _} | {"assert": _}, *_] as tests}:
            return _read_all(promptfoo.with_defaults(tests, value), context, depth)
        case {"prompts": _, "providers": _}:
            raise UnreadableError(
                "It is a promptfoo configuration without tests of its own. Import their file."
            )
        case {"benchmark_id": _, "provider_id": _}:
            raise UnreadableError(
                "It is an EvalHub job, which only points to its data. Import the dataset itself."
            )
        case dict():
            if format := _format_of(value):
                return format.read(value, context)  # type: ignore[no-any-return]
            if depth < ENVELOPE_DEPTH and (contents := _contents(value, depth)):
                return _read_all(contents, context, depth)
            return rows.read(value, context)
    raise UnreadableError("It is not a conversation in a known format.")


def _read_all(values: list[Any], context: Context, depth: int) -> Iterator[Piece]:
    inner = replace(context, scope=context.position, sample=values[:SAMPLE], memory={})
    for number, value in enumerate(values, 1):
        position = within(context.position, f"item {number}")
        yield from _read(value, replace(inner, position=position, number=number), depth + 1)


def _format_of(record: Record) -> Any:
    if "role" in record and "content" in record:  # A message, whatever its text looks like.
        return None
    return next((format for format in FORMATS if format.matches(record)), None)


def _contents(record: Record, depth: int) -> list[Any]:
    """The records inside an envelope: an API's page, a webhook's event, a map from ids."""
    if rows.matches(record):
        return []
    contents = []
    for key, value in record.items():
        if isinstance(value, list) and chat.is_dialogue(value):
            contents.append({"id": key if key not in _PAGES else "", "messages": value})
        elif isinstance(value, list) and any(_is_record(item, depth) for item in value[:SAMPLE]):
            contents += value
        elif _is_record(value, depth):
            contents.append(value)
    return contents


def _is_record(value: Any, depth: int) -> bool:
    if isinstance(value, list):
        return chat.is_dialogue(value)
    if not isinstance(value, dict) or depth >= ENVELOPE_DEPTH:
        return False
    return bool(_format_of(value) or rows.matches(value) or _contents(value, depth + 1))
