"""From files to their conversations."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO, TypeVar

from evals.readers import limits
from evals.readers.choices import AmbiguousError, Choices
from evals.readers.drafts import Draft, Failure, Piece, Span
from evals.readers.finishing import finish
from evals.readers.joining import join_parts, join_spans
from evals.readers.outcomes import MISSHAPEN, Found, Rejection, UnreadableError
from evals.readers.records import pieces_in
from evals.readers.survey import Survey
from evals.readers.syntax import documents

T = TypeVar("T")

_ONLY_FILE = "the file"
_UNCLEAR = "Its fields are not known. If it is a table, import it alone to say which holds what."


def read(
    files: Sequence[BinaryIO],
    choices: Choices = Choices(),  # noqa: B008 (it is immutable)
) -> Iterator[Found | Rejection]:
    """Each conversation or bad record in some seekable streams, always in the same order.

    Before the first item, raises AmbiguousError if the files need answers. Raises UnreadableError
    if they hold no conversation. Between items, a stream's position shows how far it has come.
    """
    choices.check()
    survey = Survey(choices)
    for pieces in _pieces(files, choices):
        survey.look_at(pieces)
    yield from _unless_empty(_outcomes(chain.from_iterable(_pieces(files, choices)), survey))


def _pieces(files: Sequence[BinaryIO], choices: Choices) -> Iterator[Iterator[Piece]]:
    for file in files:
        file.seek(0)
    for number, file in enumerate(files, 1):
        for position, entries in documents(file, f"file {number}" if len(files) > 1 else ""):
            yield pieces_in(entries, position, choices)


def _outcomes(pieces: Iterable[Piece], survey: Survey) -> Iterator[Found | Rejection]:
    expected = survey.conclude()
    waiting: dict[str, list[Any]] = defaultdict(list)
    held = 0
    for piece in pieces:
        if isinstance(piece, Failure):
            cause = _UNCLEAR if isinstance(piece.error, AmbiguousError) else str(piece.error)
            yield Rejection(piece.position or _ONLY_FILE, cause)
        elif not (key := survey.key_of(piece)):
            yield from _conversations([piece], survey)
        else:
            waiting[key].append(piece)
            held += 1
            if len(waiting[key]) == expected[key]:
                held -= expected.pop(key)
                yield from _conversations(waiting.pop(key), survey)
            elif held > limits.MAX_WAITING_PARTS:
                raise UnreadableError(
                    f"More than {limits.MAX_WAITING_PARTS:,} rows or spans belong to conversations "
                    "that are still open. Sort the file by conversation, or split it by date."
                )
    for parts in waiting.values():  # Those that lay past the end of the survey's sample.
        yield from _conversations(parts, survey)


def _conversations(parts: list[Any], survey: Survey) -> Iterator[Found | Rejection]:
    start = parts[0]
    position = start.position or _ONLY_FILE
    drafts: Iterable[Draft] = parts
    if isinstance(start, Span):
        session = survey.session_of(start)
        joined = _attempt(position, lambda: join_spans(parts, session, survey.date_of))
        if isinstance(joined, Rejection):
            yield joined
        drafts = [joined] if isinstance(joined, Draft) else []
    elif start.part_of:
        drafts = join_parts(parts, survey.date_of)
    for draft in drafts:
        yield _outcome(draft, draft.position or position, survey)


def _outcome(draft: Draft, position: str, survey: Survey) -> Found | Rejection:
    def found() -> Found:
        conversation = finish(draft, survey.roles_in(draft), survey.date_of(draft))
        return Found(conversation, position, draft.format)

    return _attempt(position, found)


def _attempt(position: str, work: Callable[[], T]) -> T | Rejection:
    try:
        return work()
    except UnreadableError as error:
        return Rejection(position, str(error))
    except MISSHAPEN:
        return Rejection(position, "One of its fields has the wrong type.")


def _unless_empty(outcomes: Iterator[Found | Rejection]) -> Iterator[Found | Rejection]:
    """Rejections wait for the first conversation, so that a useless file is simply refused."""
    rejections: list[Rejection] = []
    for outcome in outcomes:
        if isinstance(outcome, Found):
            yield from chain(rejections, [outcome], outcomes)
            return
        rejections.append(outcome)
    reason = "No conversations were found."
    if rejections:
        position, cause = rejections[0].position, rejections[0].cause
        reason += f" {cause}" if position == _ONLY_FILE else f" {position.capitalize()}: {cause}"
    raise UnreadableError(reason)
