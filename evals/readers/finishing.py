"""From a draft to a conversation that is within the limits and that PostgreSQL can hold."""

import math
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from evals.conversation import RawConversation, Turn, load_turns
from evals.readers import limits
from evals.readers.drafts import Draft, Message
from evals.readers.fields import UNSTORABLE, is_blank, legible, text
from evals.readers.messages import parse_messages
from evals.readers.outcomes import MISSHAPEN, NOT_UTF8, UnreadableError
from evals.readers.speakers import cast

Roles = Mapping[str, str | None]

_UNDECODED = re.compile("[\udc80-\udcff]")


def read_messages(messages: list[Any]) -> tuple[Turn, ...]:
    """The turns in a list of chat messages."""
    try:
        parsed = parse_messages(messages)
        return _turns(parsed, cast({message.speaker for message in parsed}, {}))
    except MISSHAPEN:
        pass  # Raised below, so that the error carries no trace of the text.
    raise UnreadableError("Each message needs a role and content.")


def finish(draft: Draft, roles: Roles, date: datetime | None) -> RawConversation:
    if draft.fault:
        raise UnreadableError(draft.fault)
    turns = _turns(draft.messages, roles)
    if not any(t.role in ("user", "assistant") and any(map(str.strip, t.parts)) for t in turns):
        raise UnreadableError("It has no message from a user or an assistant.")
    metadata = draft.metadata
    if date is None and not is_blank(draft.when):
        metadata = {"date_as_written": text(draft.when)} | metadata
    id = _storable(draft.id.strip())
    return RawConversation(id=id, turns=turns, metadata=_storable(metadata), date=date)


def _turns(messages: list[Message], roles: Roles) -> tuple[Turn, ...]:
    if len(messages) > limits.MAX_TURNS:
        raise UnreadableError(limits.TOO_MANY_TURNS)
    turns = []
    for number, message in enumerate(messages, 1):
        if (role := roles[message.speaker]) is None:
            raise UnreadableError(f"Message {number} has a speaker whose role is not known.")
        if role in ("skip", "text"):
            continue
        turn = _turn(message, role)
        names = (call.name + call.id for call in turn.tool_calls)
        words = "".join(turn.parts)
        if len(words) > limits.MAX_TURN_CHARACTERS:
            limit = limits.MAX_TURN_CHARACTERS
            raise UnreadableError(f"Message {number} is longer than {limit:,} characters.")
        if UNSTORABLE.search("".join((words, turn.name, turn.tool_call_id, *names))):
            (turn,) = load_turns(_storable([turn.model_dump()]))
        turns.append(turn)
    return tuple(turns)


def _turn(message: Message, role: str) -> Turn:
    fields: dict[str, Any] = {k: v for k, v in zip(Message._fields, message, strict=True) if v}
    del fields["speaker"]
    fields["human"] = role == "human" or (role == "assistant" and message.human)
    fields["role"] = "assistant" if role == "human" else role
    return Turn(**fields)


def _storable(value: Any, depth: int = 0) -> Any:
    if depth > limits.MAX_NESTING:
        raise UnreadableError(limits.TOO_DEEP)
    match value:
        case str():
            if _UNDECODED.search(value):
                raise UnreadableError(NOT_UTF8)
            return legible(value)
        case dict():
            return {_storable(text(k)): _storable(v, depth + 1) for k, v in value.items()}
        case list() | tuple():
            return [_storable(item, depth + 1) for item in value]
        case float() if not math.isfinite(value):
            return None
    return value
