"""Sanitized conversations as files for other tools. Every writer streams."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from evals.conversation import Conversation
from evals.exports import goldens, jsonl, spreadsheet


@dataclass(frozen=True)
class Export:
    label: str
    extension: str  # Without the dot.
    content_type: str
    write: Callable[[Iterable[Conversation]], Iterator[str]]


FORMATS = {
    "jsonl": Export("JSON Lines", "jsonl", "application/jsonl; charset=utf-8", jsonl.write),
    "csv": Export("CSV", "csv", "text/csv; charset=utf-8", spreadsheet.write),
    "deepeval": Export("DeepEval goldens", "json", "application/json", goldens.write),
}
