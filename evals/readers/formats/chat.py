"""A record with a list of messages: OpenAI, Anthropic, ShareGPT, DeepEval, EvalHub and our own."""

from collections.abc import Iterator
from typing import Any

from evals.conversation import Metadata
from evals.readers.columns import field_of
from evals.readers.drafts import Context, Draft
from evals.readers.fields import Record, decoded, dig, first, folded, labels, mapping, text
from evals.readers.messages import parse_message, parse_messages
from evals.readers.outcomes import MISSHAPEN, UnreadableError
from evals.readers.payloads import messages_in, system_prompt

_LISTS = (
    *("messages", "turns", "conversations", "conversation", "chatmessages", "contents"),
    *("dialogue", "dialog", "transcript", "chat", "chathistory", "history", "utterances"),
)
_IDS = ("id", "conversationid", "sessionid", "threadid", "chatid", "dialogueid", "uuid", "customid")
_DATES = ("date", "createdat", "timestamp", "created", "createtime", "startedat", "starttime")
_TIMES = ("timestamp", "created_at", "createdAt")
_REPLIES = ("choices", "response", "completion", "output", "chosen")
_NOT_METADATA = {
    *("tools", "functions", "system", "systemprompt", "instructions"),
    *("metadata", "additionalmetadata", "customcolumnkeyvalues"),
}
# DeepEval writes these in camel case for its own cloud, and people capitalise headers.
_METRIC_FIELDS = {
    folded(name): name
    for name in ("scenario", "chatbot_role", "expected_outcome", "expected_output", "context")
}


def is_dialogue(items: list[Any]) -> bool:
    """Whether a list holds one conversation's messages, rather than rows of many."""
    try:
        if not items or not any(parse_message(item) for item in items[:3]):
            return False
    except MISSHAPEN:
        return False
    if not isinstance(items[0], dict):
        return True
    fields = set(map(field_of, items[0]))
    return "id" not in fields and not {"user", "assistant"} <= fields


def matches(record: Record) -> bool:
    return _list_key(record) is not None


def read(record: Record, context: Context) -> Iterator[Draft]:
    key = _list_key(record) or "messages"
    if not (items := decoded(record[key])):
        raise UnreadableError("It has no messages.")
    messages = parse_messages(items)
    if messages and messages[0].speaker != "system":
        messages = system_prompt(record) + messages
    reply = next((key for key in _REPLIES if record.get(key)), None)
    if reply:
        messages += messages_in(
            record[reply][0] if reply == "choices" else record[reply], "assistant"
        )
    keys = {folded(key): key for key in record}
    id = next((keys[name] for name in _IDS if name in keys), "")
    date = next((keys[name] for name in _DATES if name in keys), "")
    when = record.get(date) or first(items[0] if isinstance(items[0], dict) else {}, *_TIMES)
    metadata = metadata_of(record, without={key, id, date, reply})
    yield Draft(_label(record, key, items), messages, text(record.get(id)), when, metadata)


def metadata_of(record: Record, *, without: set[Any]) -> Metadata:
    """A record's own metadata, over whatever other plain values it has."""
    metadata: Metadata = {}
    record = {key: value for key, value in record.items() if key not in without}
    for key, value in labels(record).items():
        if (name := folded(key)) not in _NOT_METADATA:
            metadata[_METRIC_FIELDS.get(name, key)] = value
    if isinstance(joined := metadata.get("context"), str):  # As DeepEval writes it in CSV.
        listed = decoded(joined)
        metadata["context"] = listed if isinstance(listed, list) else [*joined.split("|")]
    for key, value in record.items():
        if folded(key) in ("metadata", "additionalmetadata", "customcolumnkeyvalues"):
            metadata |= mapping(value)
    return metadata


def _list_key(record: Record) -> str | None:
    if isinstance(record.get("messages"), list):
        return "messages"
    for key, value in record.items():
        if (name := folded(key)) not in _LISTS or not isinstance(items := decoded(value), list):
            continue
        if name in ("messages", "turns") or is_dialogue(items) or _is_pairs(name, items):
            return key
    if "scenario" in record and "turns" in record and not record["turns"]:
        return "turns"
    return None


def _is_pairs(key: str, items: list[Any]) -> bool:
    """Questions with their replies, under a key that names one conversation."""
    if key == "conversations" or not items or not isinstance(items[0], dict):
        return False
    return {"user", "assistant"} <= set(map(field_of, items[0]))


def _label(record: Record, key: str, items: list[Any]) -> str:
    if folded(key) == "turns":
        return "DeepEval goldens" if "scenario" in record else "EvalHub dataset"
    if dig(items[0], "from"):
        return "ShareGPT"
    if dig(items[0], "role") is None:
        is_langchain = dig(items[0], "type") and not dig(items[0], "sender")
        return "LangChain" if is_langchain else "Chat messages"
    model = text(record.get("model"))
    is_anthropic = "claude" in model or "anthropic_version" in record or "system" in record
    return "Anthropic Messages" if is_anthropic else "OpenAI chat"
