"""Which column holds what: by the uploader's answers, then by header, then by content."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from evals.readers.choices import AmbiguousError, Choices, ask_column
from evals.readers.fields import Record, folded, text
from evals.readers.outcomes import UnreadableError
from evals.readers.speakers import meaning

Layout = dict[str, str]  # Headers, by field.
Values = dict[str, list[str]]  # A sample's filled cells, by header.

OVERFLOW = "\0overflow"  # The key under which a table marks a row that is wider than its header.
PREVIEW_ROWS = 8

# Each field's headers, folded, the surest first.
_HEADERS = {
    "id": "conversationid convid convoid dialogueid dialogid chatid threadid sessionid ticketid "
    "transcriptid contactid interactionid callid caseid conversationno conversationkey "
    "chatno session thread ticket",
    "role": "role speakerrole senderrole authorrole participantrole sendertype authortype "
    "speakertype actortype usertype speaker sender from author sentby who actor participant party "
    "direction isbot isuser inbound",
    "content": "content text message messagetext messagecontent messagebody utterance body msg",
    "user": "usermessage userinput userquery userquestion userprompt usertext userutterance "
    "customermessage question query input prompt instruction request human customer user",
    "assistant": "actualoutput assistantmessage assistantresponse assistantreply botmessage "
    "botresponse botreply botanswer bottext agentresponse agentmessage agentreply airesponse "
    "modelresponse chatbotresponse answer response reply output completion assistant bot chatbot "
    "ai agent",
    "messages": "messages turns conversation conversations transcript dialogue dialog chat "
    "chatlog chathistory conversationtext chattranscript",
    "date": "timestamp datetime createdat created sentat messagetime messagedate createdon "
    "createtime createddate starttime startedat timestamputc ts date time",
    "turn": "turn turnindex turnnumber turnno turnid messageindex messagenumber sequence seq",
    "human": "humanagent ishumanagent",
    "system": "system systemprompt systemmessage",
    "retrieval_context": "retrievalcontext retrievedcontexts contexts",
    "tools_called": "toolscalled",
}
_RANKS = {
    header: (field, rank)
    for field, headers in _HEADERS.items()
    for rank, header in enumerate(headers.split())
}
_SHAPES = (("role", "content"), ("user", "assistant"), ("messages",))
# Under these may stand what someone said, or only their name.
_PEOPLE = {"human", "customer", "user", "assistant", "bot", "chatbot", "ai", "agent"}
_RECIPIENTS = {"to", "recipient", "receiver", "recipienttype", "recipientrole"}
_OF_A_MESSAGE = {"id", "messageid", "toolcallid", "name", "toolcalls", "type", "refusal"}


def field_of(header: str) -> str | None:
    return _RANKS[key][0] if (key := folded(header)) in _RANKS else None


def has_shape(headers: Iterable[str]) -> bool:
    fields = set(map(field_of, headers))
    return any(fields.issuperset(shape) for shape in _SHAPES[:2])


def layout_of(record: Record, sample: Sequence[Any], choices: Choices) -> Layout:
    headers = [header for header in record if header != OVERFLOW]
    rows = [row for row in sample if isinstance(row, dict) and row.keys() & headers] or [record]
    values = {h: [text(row[h]) for row in rows if text(row.get(h)).strip()] for h in headers}
    answers = _answers(choices, headers)
    layout = _by_header([h for h in headers if h not in answers.values()], values)
    if _is_row(record) and _are_names(values.get(layout.get("messages", ""), [])):
        del layout["messages"]  # Under "chat" may stand only its number.
    layout |= answers
    shapes = [shape for shape in _SHAPES if all(map(layout.get, shape))]
    if not shapes:
        begun = [shape for shape in _SHAPES[:2] if any(field in layout for field in shape)]
        wanted = [field for shape in begun or _SHAPES for field in shape if not layout.get(field)]
        wanted += ["messages"] if wanted == ["role"] else []
        if answers.keys() >= set(wanted) or not (begun or _is_row(record)):
            raise UnreadableError("It is not a conversation in a known format.")
        raise _unclear([*wanted, *(f for f in ("id", "date") if f not in layout)], headers, rows)

    shape = max(shapes, key=lambda s: (not answers.keys().isdisjoint(s), _fit(s, layout, values)))
    unused = {field for other in _SHAPES for field in other} - set(shape)
    layout = {field: header for field, header in layout.items() if field not in unused}
    if "id" not in layout:
        spare = [h for h in headers if h not in layout.values() and all(h in row for row in rows)]
        # A column that groups rows repeats its values, or is filled in only where they change.
        grouping = [h for h in spare if 0 < len(set(values[h])) < len(rows)]
        named = [h for h in spare if folded(h) == "id" or field_of(h) == "messages"]
        layout["id"] = next((h for h in named if h in grouping or "role" not in shape), "")
        if "role" in shape and not layout["id"] and any(map(_may_group, grouping)):
            raise _unclear(["id"], headers, rows)
    return {field: header for field, header in layout.items() if header}


def _is_row(record: Record) -> bool:
    texts = sum(isinstance(value, str) for value in record.values())
    return texts > 1 and not any(isinstance(value, list | dict) for value in record.values())


def _answers(choices: Choices, headers: list[str]) -> Layout:
    """The answers that are about this table. Others may be about another file."""
    by_name = {folded(header) or header: header for header in ("", *headers)}
    named = {field: folded(header) or header for field, header in choices.columns.items()}
    return {field: by_name[name] for field, name in named.items() if name in by_name}


def _by_header(headers: list[str], values: Values) -> Layout:
    """A field that two headers claim equally is blank, and so is asked about."""
    claims = defaultdict(list)
    for header in sorted(filter(field_of, headers), key=lambda header: _RANKS[folded(header)]):
        claims[_RANKS[folded(header)][0]].append(header)
    layout = {field: claimants[0] for field, claimants in claims.items()}
    for field in claims.keys() & {"content", "user", "assistant"}:
        rivals = [h for h in claims[field] if values[h] and folded(h) not in _PEOPLE]
        if rivals and folded(layout[field]) != "actualoutput":
            layout[field] = rivals[0] if len(rivals) == 1 else ""

    if transcripts := [h for h in claims["messages"] if _has_labels(values[h])]:
        layout["messages"] = transcripts[0]  # "turns" may be only a count.

    # Of "author" and "author_type", or under any other header, roles show by their names.
    others = [h for h in headers if field_of(h) in ("role", None) and folded(h) not in _RECIPIENTS]
    if roles := [header for header in others if _has_roles(values[header])]:
        layout["role"] = next((h for h in claims["role"] if h in roles), roles[0])
    elif layout.get("content") and _is_text(layout, "assistant") and not _is_text(layout, "user"):
        layout["user"] = layout["content"]  # As in "message" and "response".
    times = [header for header in claims["date"] if folded(header) == "time"]
    if times and folded(layout["date"]) == "date":
        layout["time"] = times[0]
    return layout


def _has_roles(values: list[str]) -> bool:
    roles = list(filter(None, map(meaning, values)))
    return len(set(roles)) > 1 and 2 * len(roles) > len(values)


def _has_labels(values: list[str]) -> bool:
    return any(":" in value for value in values)


def _are_names(values: list[str]) -> bool:
    return bool(values) and all(re.fullmatch(r"[\w#.-]+", value.strip()) for value in values)


def _is_text(layout: Layout, field: str) -> bool:
    return bool(layout.get(field)) and folded(layout[field]) not in _PEOPLE


def _fit(shape: tuple[str, ...], layout: Layout, values: Values) -> int:
    if "role" in shape:
        return 6 if _has_roles(values[layout["role"]]) else 4
    if "user" in shape:
        return 5 if _is_text(layout, "user") or _is_text(layout, "assistant") else 2
    return 3 if _has_labels(values[layout["messages"]]) else 1


def _may_group(header: str) -> bool:
    return folded(header) not in _OF_A_MESSAGE and not field_of(header)


def _unclear(fields: list[str], headers: list[str], rows: list[Record]) -> AmbiguousError:
    preview = [[text(row.get(header))[:200] for header in headers] for row in rows[:PREVIEW_ROWS]]
    return AmbiguousError((ask_column(field, headers) for field in fields), [headers, *preview])
