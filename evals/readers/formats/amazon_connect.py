"""Amazon Connect: chat transcripts, and Contact Lens files for chat and voice."""

from collections.abc import Iterator

from evals.readers.drafts import HUMAN_AGENT, Context, Draft, Message, shown
from evals.readers.fields import Record, dig, first, labels, mapping, text

FORMAT = "Amazon Connect"
_ROLES = {
    "CUSTOMER": "user",
    "AGENT": HUMAN_AGENT,
    "SUPERVISOR": HUMAN_AGENT,
    "CUSTOM_BOT": "assistant",
    "BOT": "assistant",
    "SYSTEM": "system",
}


def matches(record: Record) -> bool:
    if "AbsoluteTime" in record and "ContentType" in record and "ContactId" in record:
        return True
    return ("Transcript" in record or "Segments" in record) and any(
        dig(item, "ParticipantRole") or dig(item, "ParticipantId") for item in _items(record)
    )


def read(record: Record, context: Context) -> Iterator[Draft]:
    id = text(first(record, "ContactId", "InitialContactId"))
    if "AbsoluteTime" in record:  # One message of a stream.
        id = text(record.get("InitialContactId")) or id
        if messages := _messages(record, {}):
            yield Draft(FORMAT, messages, id, record["AbsoluteTime"], part_of=f"connect {id}")
        return
    items = _items(record)
    if all(item.get("AbsoluteTime") for item in items):  # The API gives the newest first.
        items.sort(key=lambda item: item["AbsoluteTime"])
    roles = {p["ParticipantId"]: p.get("ParticipantRole") for p in record.get("Participants") or ()}
    yield Draft(
        FORMAT,
        [message for item in items for message in _messages(item, roles)],
        id=id or text(dig(record, "CustomerMetadata", "ContactId")),
        when=items[0].get("AbsoluteTime"),
        metadata=labels(record, "Channel", "LanguageCode")
        | labels(mapping(record.get("Categories")), "MatchedCategories"),
    )


def _items(record: Record) -> list[Record]:
    items = first(record, "Transcript", "Segments")
    return [dig(item, "Transcript") or item for item in items] if isinstance(items, list) else []


def _messages(item: Record, roles: Record) -> list[Message]:
    words = text(item.get("Content"))
    if item.get("Type", "MESSAGE") != "MESSAGE" or not words.strip():
        return []
    participant = text(item.get("ParticipantId"))
    role = text(item.get("ParticipantRole") or roles.get(participant) or participant)
    if role == "SYSTEM" and text(item.get("DisplayName")).upper() == "BOT":
        role = "BOT"  # Lex speaks in the same role as the flow's announcements.
    speaker = _ROLES.get(role, role) or "Connect participant without a role"
    if text(item.get("ContentType")).endswith(".interactive"):
        content = mapping(dig(mapping(words), "data", "content"))
        return [shown(speaker, content.get("title"), content or words)]
    return [Message(speaker, words)]
