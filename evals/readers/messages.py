"""Chat messages."""

from typing import Any

from evals.conversation import ToolCall, Turn
from evals.readers.outcomes import UnreadableError


def read_messages(messages: list[Any]) -> tuple[Turn, ...]:
    try:
        return tuple(map(_turn, messages))
    except (ValueError, TypeError, KeyError, AttributeError):
        pass
    raise UnreadableError("Each message needs a role and text content.")


def _turn(message: dict[str, Any]) -> Turn:
    fields = {key: value for key in Turn.model_fields if (value := message.get(key))}
    fields["tool_calls"] = [
        ToolCall(id=call.get("id", ""), **call["function"]) for call in fields.get("tool_calls", ())
    ]
    return Turn(**fields)
