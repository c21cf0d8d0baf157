"""From a file's bytes to its conversations."""

import json
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from evals.conversation import RawConversation
from evals.readers.choices import Choices
from evals.readers.messages import read_messages
from evals.readers.outcomes import Found, Rejection, UnreadableError


def read(
    files: Sequence[BinaryIO],
    choices: Choices = Choices(),  # noqa: B008
) -> Iterator[Found | Rejection]:
    for file in files:
        yield from _read(file)


def _read(file: BinaryIO) -> Iterator[Found | Rejection]:
    data = file.read()
    try:
        whole = json.loads(data)
        lines = [json.dumps(r).encode() for r in (whole if isinstance(whole, list) else [whole])]
    except ValueError:
        lines = data.splitlines()
    found = False
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
            conversation = RawConversation(
                id=str(record.get("id", "")),
                turns=read_messages(record["messages"]),
                metadata=record.get("metadata", {}),
                date=record.get("date"),
            )
        except (ValueError, KeyError, AttributeError, UnreadableError):
            yield Rejection(f"line {number}", "It is not a conversation.")
        else:
            found = True
            yield Found(conversation, f"line {number}", "OpenAI chat")
    if not found:
        raise UnreadableError("The file holds no conversations.")
