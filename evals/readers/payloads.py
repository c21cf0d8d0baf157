"""The messages inside a request or a response, whichever library logged it."""

from typing import Any

from evals.readers.blocks import kind_of
from evals.readers.drafts import Message
from evals.readers.fields import Record, decoded, dig, first, is_blank, text
from evals.readers.messages import parse_message
from evals.readers.speakers import meaning

_KEYS = {
    "user": "messages contents input inputs input_value question query user_input user_message "
    "user_query user_msg new_message message prompt prompts task text content body args kwargs",
    "assistant": "choices candidates generations messages message answer final_output output "
    "outputs response result reply completion output_text text content parts raw body update",
}
_ALTERNATIVES = ("choices", "candidates", "generations")
_SYSTEM = ("system", "system_prompt", "system_instruction", "systemInstruction", "instructions")


def messages_in(payload: Any, role: str) -> list[Message]:
    """Text that names no speaker takes `role`: "user" in a request, "assistant" in a response."""
    match value := decoded(payload):
        case str():
            return [Message(role, value)] if value.strip() else []
        case list():
            return _in_list(value, role)
        case dict():
            return _as_message(value) or _in_object(value, role)
    return []


def system_prompt(request: Record) -> list[Message]:
    prompt = first(request, *_SYSTEM) or dig(request, "config", "system_instruction")
    prompt = dig(prompt, "parts") or prompt
    return parse_message({"role": "system", "content": prompt}) or [] if prompt else []


def _as_message(item: Any) -> list[Message]:
    if dig(item, "role") == "tool" and dig(item, "content", "type") == "function":
        return []  # Langfuse lists the tools on offer as if they were messages.
    messages = parse_message(item) or []
    if dig(item, "role") is None and not all(meaning(m.speaker) for m in messages):
        return []  # Some other object with a "source" or an "author".
    return messages if dig(item, "input") is None else []


def _in_list(items: list[Any], role: str) -> list[Message]:
    if messages := [message for item in items for message in _as_message(item)]:
        if role == "assistant" and any(dig(item, "type") == "text" for item in items):
            return parse_message({"role": role, "content": items}) or []
        return messages
    if any(isinstance(i, dict) and "text" in i and kind_of(i) == "text" for i in items):
        return parse_message({"role": role, "content": items}) or []
    return messages_in(items[0], role) if len(items) == 1 else []


def _in_object(record: Record, role: str) -> list[Message]:
    keys = [key for key in _KEYS[role].split() if not is_blank(record.get(key))]
    if not keys and len(record) == 1 and isinstance(next(iter(record.values())), str):
        keys = list(record)
    for key in keys:
        value = record[key]
        if key in _ALTERNATIVES and isinstance(value, list):
            value = value[0]
        if messages := messages_in(value, role) or _structured_reply(key, value, role):
            if role == "assistant":
                return messages
            history = first(record, "chat_history", "history")
            earlier = _in_list(history, role) if isinstance(history, list) else []
            has_prompt = messages[0].speaker == "system"
            return [*([] if has_prompt else system_prompt(record)), *earlier, *messages]
    return []


def _structured_reply(key: str, value: Any, role: str) -> list[Message]:
    is_reply = key in ("answer", "final_output", "reply") and role == "assistant"
    return [Message(role, text(value))] if is_reply else []
