"""Reading values out of records whose writers disagree on names and types."""

import ast
import json
import re
import unicodedata
from functools import lru_cache
from typing import Any

from evals.conversation import Metadata
from evals.readers import limits

Record = dict[str, Any]

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_PUNCTUATION = re.compile(r"[\W_]+")
_JSON = re.compile(r'\s*[\[{"]')
_PYTHON = re.compile(r"[\[{]{1,3}\(?'")


@lru_cache(maxsize=2048)
def folded(name: str) -> str:
    """The same for "Session ID", "session_id" and "sessionId"."""
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", name).casefold())


def with_folded_keys(record: Record) -> Record:
    return {folded(key): value for key, value in record.items()}


def is_blank(value: Any) -> bool:
    return value is None or value in ("", [], {})


def is_true(value: Any) -> bool:
    return value is not None and text(value).strip().casefold() in ("true", "yes", "1")


def first(record: Record, *keys: str) -> Any:
    """The value of the first key that is present and not blank."""
    for key in keys:
        if key in record and not is_blank(record[key]):
            return record[key]
    return None


def dig(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else json.dumps(value, ensure_ascii=False, default=str)


def legible(words: str) -> str:
    """Without NUL, and with a replacement character for half of a cut emoji."""
    return UNSTORABLE.sub(lambda match: "" if match[0] == "\0" else "\ufffd", words)


def decoded(value: Any) -> Any:
    """What a string holds, if it is JSON (perhaps encoded twice) or a list that pandas wrote."""
    while isinstance(value, str) and _JSON.match(value):
        try:
            is_python = _PYTHON.match(value) and len(value) < limits.MB
            value = ast.literal_eval(value) if is_python else json.loads(value)
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            break
    return value


def mapping(value: Any) -> Record:
    value = decoded(value)
    return value if isinstance(value, dict) else {}


def passages(value: Any) -> tuple[str, ...]:
    """Retrieved texts, from a list of strings or documents, or from one string."""
    if is_blank(value := decoded(value)):
        return ()
    if isinstance(value, dict):
        if inner := first(value, "documents", "output", "document", "kwargs"):
            return passages(inner)
        return (text(first(value, "page_content", "pageContent", "content", "text") or value),)
    if isinstance(value, list):
        return tuple(p for v in value for p in ((v,) if isinstance(v, str) else passages(v)))
    return (text(value),)


def labels(record: Record, *keys: str) -> Metadata:
    """The plain values among these keys, or among all: what a list can be filtered by."""
    return {key: record[key] for key in keys or record if _is_plain(record.get(key))}


def _is_plain(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return not is_blank(value) and all(isinstance(item, str | int | float) for item in items)
