"""A Rasa tracker, or single events from its event broker or SQL store."""

from collections.abc import Iterator

from evals.readers.drafts import HUMAN_AGENT, Context, Draft, Message, shown
from evals.readers.fields import Record, dig, first, is_blank, labels, mapping, text

FORMAT = "Rasa"


def matches(record: Record) -> bool:
    if "sender_id" in record and ("event" in record or "type_name" in record):
        return True
    events = _tracker(record).get("events")
    return isinstance(events, list) and any(map(_is_event, events[:5]))


def read(record: Record, context: Context) -> Iterator[Draft]:
    tracker = _tracker(record)
    id = text(first(tracker, "sender_id", "conversation_id") or record.get("_id"))
    if "events" in tracker:
        events = tracker["events"]
        metadata = labels(record | tracker, "language", "env", "latest_input_channel")
        messages = [message for event in events for message in _messages(event)]
        yield Draft(FORMAT, messages, id, events[0].get("timestamp"), metadata)
    elif messages := _messages(event := record if "event" in record else mapping(record["data"])):
        yield Draft(FORMAT, messages, id, event.get("timestamp"), part_of=f"rasa {id}")


def _tracker(record: Record) -> Record:
    return mapping(record.get("tracker")) or record


def _is_event(event: Record) -> bool:
    return dig(event, "event") in ("action", "user", "bot", "session_started", "slot")


def _messages(event: Record) -> list[Message]:
    words = text(event.get("text"))
    match event.get("event"):
        case "user" if words.strip() and not dig(event, "metadata", "is_external"):
            return [Message("user", words)]
        case "bot" | "agent" as speaker:
            card = {k: v for k, v in mapping(event.get("data")).items() if not is_blank(v)}
            if card or words.strip():
                return [shown("assistant" if speaker == "bot" else HUMAN_AGENT, words, card)]
    return []
