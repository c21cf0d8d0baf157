"""Zendesk: ticket comments and audits, the conversation log, Chat histories and Messaging."""

import re
from collections.abc import Iterator
from typing import Any

from evals.readers.drafts import HUMAN_AGENT, Context, Draft, Message
from evals.readers.fields import Record, dig, first, labels, mapping, text
from evals.readers.formats import plain_text
from evals.readers.formats.markup import text_of

_AUTHORS = {
    **dict.fromkeys(("user", "end-user", "end_user", "visitor"), "user"),
    **dict.fromkeys(("agent", "admin"), HUMAN_AGENT),
    **dict.fromkeys(("bot", "trigger"), "assistant"),
}
# Each list of messages, and the path to a field that tells it from other products' lists.
_LISTS = (
    ("comments", ("author_id",)),
    ("audits", ("ticket_id",)),
    ("events", ("author", "type")),
    ("history", ("nick",)),
    ("history", ("msg",)),
    ("messages", ("received",)),
)
_CHAT_IN_A_COMMENT = re.compile(r"^\(\d\d:\d\d:\d\d[ APM]*\) .{1,60}: ", re.MULTILINE)


def matches(record: Record) -> bool:
    return bool(_items(record))


def read(record: Record, context: Context) -> Iterator[Draft]:
    ticket = record.get("ticket") or record
    items = _items(record)
    people = _people(record, ticket)
    when = [first(item, "created_at", "received", "timestamp") for item in items]
    if all(isinstance(moment, str) for moment in when) and when[0] > when[-1]:
        items, when = items[::-1], when[::-1]
    yield Draft(
        "Zendesk",
        [message for item in items for message in _messages(item, people, context)],
        id=text(ticket.get("id") or dig(record, "conversation", "id") or items[0].get("ticket_id")),
        when=ticket.get("created_at") or when[0],
        metadata=labels(ticket, "subject", "status", "priority", "tags", "rating"),
    )


def _items(record: Record) -> list[Record]:
    for key, signs in _LISTS:
        items = record.get(key) or (dig(record, "ticket", key) if "ticket" in record else None)
        if isinstance(items, list) and any(dig(item, *signs) is not None for item in items[:20]):
            return items
    return []


def _people(record: Record, ticket: Record) -> dict[str, str]:
    """Speakers by id. The requester is the user even if they work at the company."""
    people = {"-1": "assistant"}  # Zendesk's own account, under which its bots reply.
    for person in (*(record.get("users") or ()), ticket.get("submitter"), ticket.get("assignee")):
        if role := _AUTHORS.get(dig(person, "role")):
            people[text(dig(person, "id"))] = role
    if assignee := ticket.get("assignee_id") or dig(ticket, "assignee", "id"):
        people[text(assignee)] = HUMAN_AGENT
    if requester := ticket.get("requester_id") or dig(ticket, "requester", "id"):
        people[text(requester)] = "user"
    return people


def _messages(item: Record, people: dict[str, str], context: Context) -> Iterator[Message]:
    about = mapping(item.get("metadata")) | item
    if about.get("public") is False or about.get("is_public") is False:
        return
    if inner := item.get("events") or dig(item, "value", "history"):  # An audit, or its chat.
        for event in inner:
            if event.get("type") in ("Comment", "ChatStartedEvent", "ChatMessage"):
                yield from _messages(event, people, context)
    elif _CHAT_IN_A_COMMENT.search(words := _words(item)):
        yield from plain_text.messages_in(words, context.choices)
    elif words.strip():
        yield Message(_speaker(item, people), words)


def _words(item: Record) -> str:
    words: Any = first(item, "plain_body", "body", "message") or dig(item, "content", "text")
    if item.get("type") == "chat.msg":
        words = item.get("msg")
    return text(words) or text_of(text(item.get("html_body") or dig(item, "content", "body")))


def _speaker(item: Record, people: dict[str, str]) -> str:
    if "AI" in (dig(item, "author", "subtypes") or ()):
        return "assistant"
    kind = first(item, "sender_type", "actor_type") or dig(item, "author", "type")
    if kind := text(kind or item.get("nick")).partition(":")[0].lower():
        return "assistant" if item.get("nick") == "agent:trigger" else _AUTHORS.get(kind, kind)
    author = text(item.get("author_id"))
    # One question then serves for all the other authors of all the tickets.
    stranger = "anyone else on a ticket" if "user" in people.values() else author
    return people.get(author) or stranger or "Zendesk author without an id"
