"""Turnmark's own JSON Lines, which re-imports to the same content."""

import json
from collections.abc import Iterable, Iterator

from evals.conversation import Conversation


def write(conversations: Iterable[Conversation]) -> Iterator[str]:
    for conversation in conversations:
        yield json.dumps(conversation.as_record(), ensure_ascii=False) + "\n"
