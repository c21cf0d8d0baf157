"""CSV with a row for each message. It is safe to open in a spreadsheet, and it re-imports."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, starmap
from typing import Any

from evals.conversation import Conversation

HEADER = (
    *("turnmark_conversation", "conversation_id", "date", "turn", "role", "human_agent", "content"),
    *("tool_calls", "tool_call_id", "name", "retrieval_context", "metadata"),
)
# A spreadsheet would run these as formulas. An apostrophe is guarded too, so that the guard can
# be taken off again.
_FORMULA = re.compile(r"['\t\r\n]|\s*[=+\-@＝＋－＠]")


def write(conversations: Iterable[Conversation]) -> Iterator[str]:
    return write_rows(HEADER, chain.from_iterable(starmap(_rows, enumerate(conversations, 1))))


def write_rows(header: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Any table, with no cell that a spreadsheet would run."""
    yield "\ufeff" + _line(header)  # Excel reads UTF-8 only after this mark.
    yield from map(_line, rows)


def _rows(number: int, conversation: Conversation) -> Iterator[tuple[str, ...]]:
    date = conversation.date.isoformat() if conversation.date else ""
    for index, turn in enumerate(conversation.turns):
        yield (
            *(str(number), conversation.id, date, str(index)),
            *(turn.role, "yes" if turn.human else "", turn.content),
            *(_json(turn.as_message().get("tool_calls")), turn.tool_call_id, turn.name),
            _json(turn.retrieval_context),
            _json(conversation.metadata) if index == 0 else "",
        )


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if value else ""


def _line(row: Iterable[object]) -> str:
    line, cells = io.StringIO(), ("" if cell is None else str(cell) for cell in row)
    guarded = (f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(guarded)
    return line.getvalue()
