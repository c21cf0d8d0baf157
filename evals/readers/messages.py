"""One chat message, in the dialects of OpenAI, Anthropic, ShareGPT, LangChain and their kin."""

from typing import Any

from evals.conversation import ToolCall
from evals.readers import limits
from evals.readers.blocks import kind_of, read_blocks, read_call, result_text
from evals.readers.drafts import Message
from evals.readers.fields import (
    Record,
    decoded,
    dig,
    first,
    is_true,
    passages,
    text,
    with_folded_keys,
)
from evals.readers.outcomes import UnreadableError
from evals.readers.speakers import meaning

_SPEAKERS = ("role", "sender_type", "author_type", "from", "speaker", "sender", "author", "source")
_CONTENTS = ("content", "parts", "contents", "blocks", "value", "text", "message", "utterance")
_BODIES = frozenset((*_CONTENTS, "body", "refusal", "tool_calls", "function_call", "audio"))
_PAIRS = (
    *(("input", "output"), ("user", "assistant"), ("human", "assistant"), ("user", "bot")),
    *(("human", "ai"), ("question", "answer"), ("prompt", "response"), ("query", "response")),
)
_LANGCHAIN = {"human": "user", "ai": "assistant"}


def parse_messages(items: Any) -> list[Message]:
    if not isinstance(items, list):
        raise UnreadableError("Its messages are not a list.")
    if len(items) > limits.MAX_TURNS:
        raise UnreadableError(limits.TOO_MANY_TURNS)
    messages = []
    for number, item in enumerate(items, 1):
        if (parsed := parse_message(item)) is None:
            raise UnreadableError(f"Message {number} needs a role and content.")
        messages += parsed
    return messages


def parse_message(item: Any) -> list[Message] | None:
    """The turns in a message (its tool results are turns of their own), or None if it is none."""
    match item:
        case {"role": str(role), "content": str(content)} if role and len(item) == 2:
            return [Message(role, content)]
        case [str(role), str(content)] if meaning(role):
            return [Message(role, content)]
        case {"kwargs": dict(fields), "id": [*_, str(name)]} if "Message" in name:
            return parse_message({**fields, "type": name})
        case {"type": str(kind), "data": {"content": _} as fields}:
            return parse_message({**fields, "type": kind})
        case dict():
            return _parse(item) if _speaker(item) else _without_speaker(item)
    return None


def _speaker(item: Record) -> str:
    speaker = first(item, *_SPEAKERS)
    if isinstance(speaker, dict):
        speaker = first(speaker, "role", "type", "name", "id")
    if item.get("role") is None and isinstance(kind := item.get("type"), str):
        kind = kind.removesuffix("Chunk").removesuffix("Message").lower()
        if meaning(kind):
            return _LANGCHAIN.get(kind, kind)
    return text(speaker).strip()


def _without_speaker(item: Record) -> list[Message] | None:
    if item.get("type") == "reasoning":
        return []
    if kind_of(item) in ("call", "result"):  # An item of OpenAI's Responses API.
        return _parse({"role": "assistant", "content": [item]})
    if isinstance(item.get("message"), dict):
        return parse_message(item["message"])
    if _speaker(item := with_folded_keys(item)):
        return _parse(item)
    for question, answer in _PAIRS:
        if isinstance(item.get(question), str) and isinstance(item.get(answer), str):
            return [Message("user", item[question]), Message("assistant", item[answer])]
    return None


def _parse(item: Record) -> list[Message] | None:
    speaker = _speaker(item)
    if _BODIES.isdisjoint(item) and _BODIES.isdisjoint(item := with_folded_keys(item)):
        return None
    content = first(item, *_CONTENTS, "body", "refusal") or dig(item, "audio", "transcript")
    content = item.get("content") if content is None else content
    if speaker in ("function_call", "tool_call"):  # ShareGPT.
        return [Message("assistant", tool_calls=_calls(content))]
    if meaning(speaker) == "tool" and not _has_results(content):
        call_id, name = text(item.get("tool_call_id")), text(item.get("name"))
        return [Message(speaker, result_text(content), tool_call_id=call_id, name=name)]

    blocks = list(read_blocks(content))
    # Anthropic cuts a sentence into blocks where a citation starts and ends.
    is_cited = isinstance(content, list) and any(dig(block, "citations") for block in content)
    words = ("" if is_cited else "\n").join(
        block for block in blocks if block and isinstance(block, str)
    )
    if isinstance(content, dict) and blocks == [""]:
        words = text(content)
    results = [block for block in blocks if isinstance(block, Message)]
    calls = _listed_calls(item) or tuple(block for block in blocks if isinstance(block, ToolCall))
    if results and not words and not calls:
        return results
    retrieved = passages(first(item, "retrieval_context", "retrievalContext"))
    human = is_true(item.get("human") or dig(item, "metadata", "human"))
    message = Message(speaker, words, calls, retrieval_context=retrieved, human=human)
    if used := first(item, "tools_called", "toolsCalled"):
        return [*tools_used(used), message]
    if calls and results:  # The provider ran the tool itself, and then replied.
        reply = [message._replace(tool_calls=())] if words else []
        return [Message(speaker, tool_calls=calls), *results, *reply]
    return [*results, message]


def tools_used(tools: Any) -> list[Message]:
    """DeepEval lists, on a reply, the calls that led to it with their outputs."""
    messages = []
    for tool in decoded(tools) or ():
        call = read_call(tool if isinstance(tool, dict) else {"name": tool})
        messages.append(Message("assistant", tool_calls=(call,)))
        if (output := dig(tool, "output")) is not None:
            messages.append(Message("tool", text(output), name=call.name))
    return messages


def _has_results(content: Any) -> bool:
    return isinstance(content, list) and any(isinstance(b, Message) for b in read_blocks(content))


def _listed_calls(item: Record) -> tuple[ToolCall, ...]:
    keys = ("tool_calls", "toolCalls", "function_call")
    return _calls(first(item, *keys) or first(item.get("additional_kwargs") or {}, *keys))


def _calls(listed: Any) -> tuple[ToolCall, ...]:
    listed = decoded(listed) or []
    return tuple(
        read_call(call) if isinstance(call, dict) else ToolCall(name="", arguments=text(call))
        for call in (listed if isinstance(listed, list) else [listed])
    )
