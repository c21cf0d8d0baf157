"""CSV with a row for each message. It is safe to open in a spreadsheet, and it re-imports."""

import csv
import io
import json
from collections.abc import Iterable, Iterator

from evals.conversation import Conversation

HEADER = ("conversation_id", "turn", "role", "content")


def write(conversations: Iterable[Conversation]) -> Iterator[str]:
    yield _lines([HEADER])
    for conversation in conversations:
        turns = enumerate(conversation.turns)
        yield _lines((conversation.id, str(n), t.role, json.dumps(t.content)) for n, t in turns)


def _lines(rows: Iterable[Iterable[str]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()
