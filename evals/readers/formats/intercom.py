"""An Intercom conversation, from any version of its API."""

from collections.abc import Iterator

from evals.readers.drafts import HUMAN_AGENT, Context, Draft, Message
from evals.readers.fields import Record, dig, first, labels, mapping, text
from evals.readers.formats.markup import text_of
from evals.readers.speakers import meaning

_AUTHORS = {"admin": HUMAN_AGENT, "team": HUMAN_AGENT, "fin": "assistant"}
_AUTOMATED = ("automated", "campaigns_initiated", "operator_initiated")


def matches(record: Record) -> bool:
    if "conversation_parts" in record or "conversation_message" in record:
        return True
    return record.get("type") == "conversation" and isinstance(record.get("source"), dict)


def read(record: Record, context: Context) -> Iterator[Draft]:
    parts = record.get("conversation_parts") or []
    if isinstance(parts, dict):
        parts = parts.get("conversation_parts") or []
    opening = first(record, "source", "conversation_message") or {}
    messages = [
        Message(_speaker(part), words)
        for part in (opening, *parts)
        if "note" not in text(part.get("part_type")) and (words := text_of(text(part.get("body"))))
    ]
    about = {
        "tags": [tag.get("name") for tag in dig(record, "tags", "tags") or ()],
        "rating": dig(record, "conversation_rating", "rating"),
        "resolution_state": dig(record, "ai_agent", "resolution_state"),
    }
    metadata = labels(mapping(record.get("custom_attributes")) | about) | labels(record, "state")
    yield Draft("Intercom", messages, text(record.get("id")), record.get("created_at"), metadata)


def _speaker(part: Record) -> str:
    author = part.get("author") or {}
    email = text(author.get("email"))
    # Intercom's own bot is an "admin" in older versions, and so is a campaign's sender.
    is_operator = email.startswith("operator+") and email.endswith("@intercom.io")
    kind = text(author.get("type")) or "Intercom author without a type"
    is_automated = kind == "admin" and part.get("delivered_as") in _AUTOMATED
    if is_operator or is_automated or author.get("from_ai_agent") or author.get("is_ai_answer"):
        return "assistant"
    return _AUTHORS.get(kind) or meaning(kind) or kind
