"""Which column holds what: by the uploader's answers, then by header, then by content."""

from collections.abc import Sequence
from typing import Any

from evals.readers.choices import AmbiguousError, Choices, ask_column
from evals.readers.fields import Record, folded, text
from evals.readers.outcomes import UnreadableError
from evals.readers.speakers import meaning

Layout = dict[str, str]  # Headers, by field.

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
_OF_A_MESSAGE = {"id", "messageid", "toolcallid", "name", "toolcalls", "type", "refusal"}


def field_of(header: str) -> str | None:
    return _RANKS[key][0] if (key := folded(header)) in _RANKS else None


def has_shape(headers: Sequence[str]) -> bool:
    return any(set(shape) <= set(map(field_of, headers)) for shape in _SHAPES[:2])


def layout_of(record: Record, sample: Sequence[Any], choices: Choices) -> Layout:
    headers = [header for header in record if header != OVERFLOW]
    rows = [row for row in sample if isinstance(row, dict) and row.keys() & headers] or [record]
    values = {h: [text(row[h]) for row in rows if text(row.get(h)).strip()] for h in headers}
    by_name = {folded(header) or header: header for header in headers}
    answers = {f: by_name.get(folded(h) or h) if h else "" for f, h in choices.columns.items()}
    free = [header for header in headers if header not in answers.values()]
    layout = _by_header(free, values) | {f: h for f, h in answers.items() if h is not None}
    answered = {field for field, header in answers.items() if header is not None}

    def fit(shape: tuple[str, ...]) -> tuple[bool, ...]:
        has_roles = "role" in shape and _share_of_roles(values.get(layout["role"], [])) > 0.5
        return (not answered.isdisjoint(shape), has_roles, "role" not in shape, len(shape) > 1)

    shapes = [shape for shape in _SHAPES if all(map(layout.get, shape))]
    if not shapes:
        begun = [shape for shape in _SHAPES[:2] if any(map(layout.get, shape))]
        wanted = [field for shape in begun or _SHAPES for field in shape if not layout.get(field)]
        if begun == [("role", "content")] and "role" in wanted:
            wanted.append("messages")
        if answered.issuperset(wanted) or (len(headers) < 2 and not begun):
            raise UnreadableError("It is not a conversation in a known format.")
        raise _unclear([*wanted, *(f for f in ("id", "date") if f not in layout)], headers, rows)
    shape = max(shapes, key=fit)
    unused = {field for other in _SHAPES for field in other} - set(shape)
    layout = {field: header for field, header in layout.items() if field not in unused}
    if "id" not in layout:
        layout["id"] = _id(shape, [h for h in headers if h not in layout.values()], values)
        if layout["id"] == "?":
            raise _unclear(["id"], headers, rows)
    return {field: header for field, header in layout.items() if header}


def _by_header(headers: list[str], values: dict[str, list[str]]) -> Layout:
    layout: Layout = {}
    for header in sorted(filter(field_of, headers), key=lambda header: _RANKS[folded(header)]):
        layout.setdefault(_RANKS[folded(header)][0], header)
    if len([h for h in headers if field_of(h) == "content" and values[h]]) > 1:
        del layout["content"]
    elif filled := [h for h in headers if field_of(h) == "content" and values[h]]:
        layout["content"] = filled[0]
    # Of "author" and "author_type", or under any other header, roles show by their names.
    shares = {h: _share_of_roles(values[h]) for h in headers if h != layout.get("content")}
    best = max(shares, key=lambda h: (shares[h], h == layout.get("role")), default="")
    if best and shares[best] > 0.5 and shares.get(layout.get("role", ""), 0) < 0.9:
        layout["role"] = best
    dated = {folded(header): header for header in headers}
    if folded(layout.get("date", "")) == "date" and "time" in dated:
        layout["time"] = dated["time"]
    return layout


def _share_of_roles(values: list[str]) -> float:
    return sum(meaning(value) is not None for value in values) / len(values) if values else 0


def _id(shape: tuple[str, ...], spare: list[str], values: dict[str, list[str]]) -> str:
    """The column that groups rows when no header plainly says so, or "?" if it must be asked."""
    plain = next((h for h in spare if folded(h) == "id"), "")
    if "role" not in shape:
        return plain
    repeating = [h for h in spare if len(set(values[h])) < len(values[h])]
    named = [h for h in repeating if field_of(h) == "messages" or h == plain]
    candidates = [h for h in repeating if folded(h) not in _OF_A_MESSAGE and not field_of(h)]
    return named[0] if named else "?" if candidates else ""


def _unclear(fields: list[str], headers: list[str], rows: list[Record]) -> AmbiguousError:
    preview = [[text(row.get(header))[:200] for header in headers] for row in rows[:PREVIEW_ROWS]]
    return AmbiguousError((ask_column(field, headers) for field in fields), [headers, *preview])
