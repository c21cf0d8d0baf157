"""CSV with a row for each message. It is safe to open in a spreadsheet, and it re-imports."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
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
    yield "\ufeff" + _lines([HEADER])  # Excel reads UTF-8 only after this mark.
    for number, conversation in enumerate(conversations, 1):
        yield _lines(_rows(number, conversation))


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


def _lines(rows: Iterable[Iterable[str]]) -> str:
    lines = io.StringIO()
    guarded = ([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(lines, quoting=csv.QUOTE_ALL).writerows(guarded)
    return lines.getvalue()
