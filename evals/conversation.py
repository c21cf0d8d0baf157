"""Conversations before and after sanitizing. Only the sanitizer turns one into the other."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import AwareDatetime, Field, JsonValue, TypeAdapter

from evals.value import Value

Role = Literal["user", "assistant", "tool", "system"]
Metadata = dict[str, JsonValue]


class ToolCall(Value):
    name: str = Field(repr=False)
    arguments: str = Field(default="", repr=False)  # JSON text, when the bot wrote it well.
    id: str = Field(default="", repr=False)


class Turn(Value):
    role: Role
    content: str = Field(default="", repr=False)
    tool_calls: tuple[ToolCall, ...] = ()
    # On a tool turn: the call that it answers, and that tool's name.
    tool_call_id: str = Field(default="", repr=False)
    name: str = Field(default="", repr=False)
    retrieval_context: tuple[str, ...] = Field(default=(), repr=False)
    # On an assistant turn: a human agent wrote it, not the bot.
    human: bool = False

    @property
    def parts(self) -> tuple[str, ...]:
        """The texts that evidence can point into: content, call arguments, retrieved passages."""
        arguments = (call.arguments for call in self.tool_calls)
        return (self.content, *arguments, *self.retrieval_context)

    @property
    def speaker(self) -> str:
        return "Human agent" if self.human else self.role.title()

    def as_message(self) -> dict[str, Any]:
        """The turn as an OpenAI chat message, which the readers take back unchanged."""
        message = {name: value for name, value in vars(self).items() if value or name == "content"}
        if self.tool_calls:
            message["tool_calls"] = [
                {
                    "id": call.id,
                    "type": "function",
                    "function": {"name": call.name, "arguments": call.arguments},
                }
                for call in self.tool_calls
            ]
        if self.retrieval_context:
            message["retrieval_context"] = list(self.retrieval_context)
        return message


class RawConversation(Value):
    """A conversation as its source wrote it. It is never stored, logged or sent on."""

    id: str = Field(default="", repr=False)  # Empty when the source gives none.
    turns: tuple[Turn, ...] = Field(repr=False)
    metadata: Metadata = Field(default={}, repr=False)
    date: AwareDatetime | None = None


class Conversation(Value):
    """A sanitized conversation."""

    id: str = ""
    turns: tuple[Turn, ...]
    metadata: Metadata = {}
    date: AwareDatetime | None = None

    def as_record(self) -> dict[str, Any]:
        """One line of Turnmark's JSON Lines."""
        messages = [turn.as_message() for turn in self.turns]
        record = {"id": self.id, "messages": messages, "metadata": self.metadata}
        return record | ({"date": self.date.isoformat()} if self.date else {})


_turns = TypeAdapter(tuple[Turn, ...], config={"hide_input_in_errors": True})


def dump_turns(turns: tuple[Turn, ...]) -> list[dict[str, Any]]:
    return list(_turns.dump_python(turns, mode="json", exclude_defaults=True))


def load_turns(stored: Iterable[dict[str, Any]]) -> tuple[Turn, ...]:
    return _turns.validate_python(stored)
