"""A table of labels: one row for each thing that one rater said."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import BinaryIO

from evals.readers.columns import OVERFLOW
from evals.readers.fields import Record, folded, legible, text
from evals.readers.outcomes import NOT_UTF8, Rejection, UnreadableError, within
from evals.readers.syntax import documents

MAX_ROWS = 1_000_000
MAX_NAME = 100  # Characters in a rater, a question or a value.

# Each column's headers, folded, the surest first.
_HEADERS = {
    "conversation_id": "conversationid transcriptid conversation transcript chatid sessionid id",
    "turn": "turn turnindex",
    "rater": "rater raterid annotator annotatorid reviewer labeller labeler",
    "question": "question rubric criterion",
    "value": "value label verdict rating",
}
_REQUIRED = ("conversation_id", "question", "value")
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0{1,2}")  # As a spreadsheet may save one.
_DECIMAL_COMMA = re.compile(r"-?\d+,\d\d?")


@dataclass(frozen=True)
class Row:
    position: str
    conversation_id: str
    turn: int | None  # From 0. None for the whole conversation.
    rater: str
    question: str
    value: str


def read_labels(file: BinaryIO) -> Iterator[Row | Rejection]:
    """A row without a value is a rating that nobody gave, and is skipped."""
    count = 0
    for place, entries in documents(file, ""):
        for entry in entries:
            if isinstance(entry.value, UnreadableError) and not entry.position:
                raise entry.value
            if (count := count + 1) > MAX_ROWS:
                raise UnreadableError(f"It has more than {MAX_ROWS:,} rows. Split it.")
            position = within(place, entry.position)
            if isinstance(entry.value, UnreadableError):
                yield Rejection(position, str(entry.value))
            elif row := _row(position, entry.value if isinstance(entry.value, dict) else {}):
                yield row


def _row(position: str, record: Record) -> Row | Rejection | None:
    cells = {name: text(record.get(key)).strip() for name, key in _layout(tuple(record)).items()}
    turn, names = _plain(cells.pop("turn")), (cells["rater"], cells["question"], cells["value"])
    if OVERFLOW in record:
        return Rejection(position, "It has more cells than the header.")
    if not cells["value"]:
        return None
    if not (cells["conversation_id"] and cells["question"]):
        return Rejection(position, "It names no conversation or no question.")
    if max(map(len, names)) > MAX_NAME:
        return Rejection(position, f"Its rater, question or value is over {MAX_NAME} characters.")
    if turn and not (turn.isdecimal() and len(turn) < 9):
        return Rejection(position, "Its turn is neither empty nor a number from 0.")
    if (joined := "".join(cells.values())) != legible(joined):
        return Rejection(position, NOT_UTF8)
    return Row(position, cells["conversation_id"], int(turn) if turn else None, *map(_plain, names))


@lru_cache(maxsize=8)
def _layout(headers: tuple[str, ...]) -> dict[str, str]:
    present = {folded(header): header for header in headers}
    layout = {
        name: next((present[each] for each in known.split() if each in present), "")
        for name, known in _HEADERS.items()
    }
    if missing := [name for name in _REQUIRED if not layout[name]]:
        raise UnreadableError(
            f"It has no column named {' or '.join(missing)}. Its header must be: "
            f"{', '.join(_HEADERS)}."
        )
    return layout


def _plain(cell: str) -> str:
    if whole := _WHOLE_NUMBER.fullmatch(cell):
        return whole[1]
    return cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else " ".join(cell.split())
