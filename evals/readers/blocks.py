"""A message's content, as the model APIs and agent frameworks write it."""

from collections.abc import Iterator
from typing import Any

from evals.conversation import ToolCall
from evals.readers.drafts import Message
from evals.readers.fields import Record, first, folded, text

_TEXTS = {"", "text", "inputtext", "outputtext", "refusal", "textplain"}
_CALLS = {"tooluse", "toolcall", "functioncall", "servertooluse", "mcptooluse", "customtoolcall"}
_RESULTS = ("toolresult", "toolcallresponse", "functionresponse", "calloutput", "toolreturn")
# Gemini, Bedrock and OpenInference name a block by its only key.
_WRAPPERS = (
    *("function_call", "functionCall", "function_response", "functionResponse"),
    *("toolUse", "toolResult", "tool_call", "message_content"),
)


def kind_of(block: Record) -> str:
    """One of "text", "call" and "result", or nothing for thinking, images and the like."""
    kind = folded(text(first(block, "type", "part_kind", "block_type")))
    if kind in _CALLS:
        return "call"
    if kind.endswith(_RESULTS):
        return "result"
    return "text" if kind in _TEXTS and not block.get("thought") else ""


def read_blocks(content: Any) -> Iterator[str | ToolCall | Message]:
    """The texts, tool calls and tool results in a message's content."""
    for block in content if isinstance(content, list) else [content]:
        if not isinstance(block, dict):
            yield text(block)
            continue
        block = _unwrapped(block)
        match kind_of(block):
            case "call":
                yield read_call(block)
            case "result":
                yield _result(block)
            case "text":
                words = first(block, "text", "content", "refusal", "transcript")
                yield text(words.get("value", words) if isinstance(words, dict) else words)


def read_call(call: Record) -> ToolCall:
    call = call.get("tool_call") or call
    function = call.get("function") or call.get("custom") or call
    arguments = ("arguments", "args", "input", "input_parameters", "inputParameters", "parameters")
    return ToolCall(
        name=text(first(function, "name", "toolName", "tool_name")),
        arguments=text(next((function[key] for key in arguments if key in function), None)),
        id=_call_id(call),
    )


def result_text(result: Any) -> str:
    """A tool's answer: its text blocks if it has nothing else to say, and otherwise its JSON."""
    if isinstance(result, list) and result and all(map(_is_content, result)):
        return "\n".join(text(block["text"]) for block in result if "text" in block)
    return text(result)


def _is_content(block: Any) -> bool:
    if not isinstance(block, dict):
        return False
    return block.keys() == {"text"} or block.get("type") in ("text", "input_text", "image")


def _unwrapped(block: Record) -> Record:
    for key in _WRAPPERS:
        if isinstance(inner := block.get(key), dict):
            return inner if key == "message_content" else {**inner, "type": key}
    return block


def _result(block: Record) -> Message:
    return Message(
        "tool",
        result_text(first(block, "content", "result", "response", "output")),
        tool_call_id=_call_id(block),
        name=text(first(block, "name", "toolName", "tool_name")),
    )


def _call_id(block: Record) -> str:
    keys = ("call_id", "tool_call_id", "tool_use_id", "toolCallId", "toolUseId", "id")
    return text(first(block, *keys))
