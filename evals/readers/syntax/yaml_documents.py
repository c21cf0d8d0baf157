"""YAML, with every scalar left as the text that was typed."""

from collections.abc import Iterator

import yaml

from evals.readers import limits
from evals.readers.drafts import Entry
from evals.readers.outcomes import NOT_UTF8, UnreadableError, within

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def entries(text: str) -> Iterator[Entry]:
    try:
        _check_size(text)
        documents = [document for document in yaml.load_all(text, _Loader) if document]
    except UnicodeError:
        raise UnreadableError(NOT_UTF8) from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise UnreadableError(f"It is not valid YAML{where}.") from None
    for number, document in enumerate(documents, 1):
        position = f"document {number}" if len(documents) > 1 else ""
        if isinstance(document, list):
            for item, value in enumerate(document, 1):
                yield Entry(within(position, f"item {item}"), value)
        else:
            yield Entry(position, document)


def _check_size(text: str) -> None:
    """Before loading, which recurses in C; aliases count as the copies that they stand for."""
    size = 0
    anchored: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        match event:
            case yaml.CollectionStartEvent():
                opened.append((event.anchor, size))
                size += 1
            case yaml.CollectionEndEvent():
                anchor, start = opened.pop()
                anchored[anchor] = size - start
            case yaml.ScalarEvent():
                anchored[event.anchor] = len(event.value) + 1
                size += len(event.value) + 1
            case yaml.AliasEvent():
                size += anchored.get(event.anchor, 0)
        if len(opened) > limits.MAX_NESTING:
            raise UnreadableError(limits.TOO_DEEP)
        if size > limits.MAX_RECORD_BYTES:
            raise UnreadableError(f"{limits.TOO_LARGE} Each alias counts as a copy.")
