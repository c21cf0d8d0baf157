"""Bot Framework activities: transcripts, Direct Line sets and Copilot Studio's records."""

from collections.abc import Iterator
from typing import Any

from evals.readers.drafts import HUMAN_AGENT, Context, Draft, Message, shown
from evals.readers.fields import Record, dig, first, labels, mapping, text

FORMAT = "Bot Framework"
# Copilot Studio numbers the roles.
_ROLES = {"user": "user", "1": "user", "bot": "assistant", "skill": "assistant", "0": "assistant"}
_OPPOSITE = {"user": "assistant", "assistant": "user"}
_OF_AN_ACTIVITY = {"channelId", "conversation", "recipient", "serviceUrl"}


def matches(record: Record) -> bool:
    return _is_activity(record) or bool(_activities(record))


def read(record: Record, context: Context) -> Iterator[Draft]:
    activities = _activities(record) or [record]
    for activity in activities:
        id = text(dig(activity, "conversation", "id")).removesuffix("|livechat")
        if activity.get("name") == "handoff.status":
            context.memory["handed off", id] = dig(activity, "value", "state") == "accepted"
        messages = _messages(activity, handed_off=context.memory.get(("handed off", id), False))
        if not messages and (not id or "item" in context.position):
            continue
        id = id or text(first(record, "conversationtranscriptid", "conversationId"))
        when = first(activity, "timestampMs", "timestamp", "localTimestamp")
        draft = Draft(FORMAT, messages, id, when, labels(activity, "channelId", "locale"))
        if activity is not record:
            draft.part_of = f"activities {context.position} {id}"
        elif "item" in context.position:
            # A transcript is in order already, and its two sides' clocks may differ.
            draft.part_of, draft.sequence = f"activities {context.scope} {id}", context.number + 2
        else:  # Blob storage keeps a file for each activity.
            draft.part_of = f"activities {id or context.scope}"
        yield draft


def _is_activity(record: Record) -> bool:
    if not isinstance(record.get("type"), str):
        return False
    if isinstance(record.get("from"), dict):
        return not _OF_AN_ACTIVITY.isdisjoint(record) or "role" in record["from"]
    return "channelId" in record or record["type"] in ("trace", "typing", "conversationUpdate")


def _activities(record: Record) -> list[Record]:
    listed = record.get("activities")
    if isinstance(cell := first(record, "content", "Content"), str) and '"activities"' in cell:
        listed = mapping(cell).get("activities")
    return listed if isinstance(listed, list) else []


def _messages(activity: Record, *, handed_off: bool) -> list[Message]:
    if activity.get("type") != "message":
        return []
    words, speaker = text(activity.get("text")), _speaker(activity)
    if handed_off and speaker == "assistant":
        speaker = HUMAN_AGENT  # The bot relays the agent's words under its own name.
    if speaker == "user" and not words.strip():
        value = activity.get("value")
        return [Message("tool", text(value), name="submit_card")] if value else []
    card = [*_card_words([activity.get("attachments"), activity.get("suggestedActions")])]
    return [shown(speaker, words, card)] if card or words.strip() else []


def _speaker(activity: Record) -> str:
    sender, recipient = (
        text(dig(activity, side, "role")).lower() for side in ("from", "recipient")
    )
    role = _ROLES.get(sender) or sender or _OPPOSITE.get(_ROLES.get(recipient, ""))
    return role or text(first(activity.get("from") or {}, "name", "id")) or "unnamed sender"


def _card_words(card: Any) -> Iterator[str]:
    if isinstance(card, list):
        for item in card:
            yield from _card_words(item)
    elif isinstance(card, dict):
        for key, value in card.items():
            if key in ("title", "subtitle", "text", "label") and isinstance(value, str):
                yield value
            else:
                yield from _card_words(value)
