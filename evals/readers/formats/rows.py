"""A row of a table, or a flat JSON record, that holds a message, an exchange or a transcript."""

import re
from collections.abc import Iterator
from typing import Any

from evals.readers.columns import OVERFLOW, Layout, field_of, has_shape, layout_of
from evals.readers.drafts import Context, Draft, Message
from evals.readers.fields import Record, decoded, is_blank, is_true, passages, text
from evals.readers.formats import plain_text
from evals.readers.formats.chat import metadata_of
from evals.readers.messages import parse_message, parse_messages, tools_used
from evals.readers.outcomes import UnreadableError
from evals.readers.speakers import meaning

# Only Turnmark's CSV has this column. It numbers conversations, whose ids may repeat or be blank.
NUMBER = "turnmark_conversation"
_MESSAGE_KEYS = ("tool_calls", "function_call", "tool_call_id", "name", "human", "refusal")
# "7" in two files is likely to be two conversations, and a random id to be one.
_RANDOM_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-|[0-9a-f]{16}|\d{10}", re.IGNORECASE)
_TOO_WIDE = "It has more cells than the header. Put quotation marks around text with separators."


def matches(record: Record) -> bool:
    return has_shape(record) or _is_message(record)


def read(record: Record, context: Context) -> Iterator[Draft]:
    if NUMBER in record:
        record = {key: text(cell).removeprefix("'") for key, cell in record.items()}
    layout = _layout(record, context)
    cells = {field: record[header] for field, header in layout.items() if header}
    if NUMBER not in record:
        cells = {field: v.strip() if isinstance(v, str) else v for field, v in cells.items()}
    when = f"{cells['date']} {cells['time']}".strip() if "time" in cells else cells.get("date")
    draft = Draft("", [], text(cells.get("id")).strip(), when)
    used = {*layout.values(), NUMBER, OVERFLOW}
    if "role" in layout:
        draft.format = "A row for each message"
        _read_message(record, cells, draft)
        used.update(_MESSAGE_KEYS)
    elif "user" in layout:
        draft.format = "A row for each exchange"
        _read_exchange(cells, draft)
    else:
        draft.format = "A row for each conversation"
        draft.messages = _transcript(cells["messages"], context)
    if OVERFLOW in record:
        draft.fault = _TOO_WIDE
    if not draft.messages and not draft.fault and "messages" not in layout:
        return  # A total, or a row left half empty.
    draft.metadata = metadata_of(record, without=used)
    if "role" in layout or ("user" in layout and draft.id):
        _group(draft, record, cells, context)
    yield draft


def _layout(record: Record, context: Context) -> Layout:
    if not context.choices.columns and _is_message(record):
        ids = [key for key in record if field_of(key) == "id"]
        return {"role": ""} | ({"id": ids[0]} if ids else {})
    headers = tuple(record)
    if headers not in context.memory:
        if len(context.memory) > 1000:
            context.memory.clear()
        context.memory[headers] = layout_of(record, context.sample, context.choices)
    layout: Layout = context.memory[headers]
    return layout


def _is_message(record: Record) -> bool:
    """Whether it is a chat message without a plain role and content, such as a tool call."""
    if has_shape(record) or (messages := parse_message(record)) is None:
        return False
    is_nested = any(isinstance(value, list | dict) for value in record.values())
    is_known = all(meaning(message.speaker) for message in messages)
    return is_known and (is_nested or not record.keys().isdisjoint(("type", "value")))


def _read_message(record: Record, cells: Record, draft: Draft) -> None:
    if "content" not in cells:
        draft.messages = parse_message(record) or []
        return
    message = {key: record[key] for key in _MESSAGE_KEYS if not is_blank(record.get(key))}
    message |= {"role": cells["role"], "content": cells["content"]}
    if not is_blank(cells.get("retrieval_context")):
        message["retrieval_context"] = cells["retrieval_context"]
    if is_true(cells.get("human")):
        message["human"] = True
    if not text(cells["role"]).strip():
        draft.fault = "It has text but no speaker." if text(cells["content"]).strip() else ""
    elif text(cells["content"]).strip() or "tool_calls" in message or NUMBER in record:
        draft.messages = parse_message(message) or []


def _read_exchange(cells: Record, draft: Draft) -> None:
    question, reply = text(cells["user"]), text(cells["assistant"])
    if question and not reply and not draft.id:
        raise UnreadableError("It has a question but no reply.")
    retrieved = decoded(cells.get("retrieval_context"))
    if isinstance(retrieved, str) and retrieved:
        retrieved = retrieved.split("|")  # As DeepEval writes it in CSV.
    messages = [
        Message("system", text(cells.get("system"))),
        Message("user", question),
        *tools_used(cells.get("tools_called")),
        Message("assistant", reply, retrieval_context=passages(retrieved)),
    ]
    draft.messages = [m for m in messages if m.content.strip() or m.tool_calls]


def _transcript(cell: Any, context: Context) -> list[Message]:
    if isinstance(value := decoded(cell), str):
        return plain_text.messages_in(value, context.choices)
    return parse_messages(value or [])


def _group(draft: Draft, record: Record, cells: Record, context: Context) -> None:
    if NUMBER in record:
        draft.part_of = f"rows {context.scope} {record[NUMBER]}"
    elif draft.when and _RANDOM_ID.search(draft.id):
        draft.part_of = f"rows {draft.id}"
    else:
        draft.part_of = f"rows {context.scope} {draft.id}"
    # People write the id on a conversation's first row only, or merge its cells.
    if "id" in cells and NUMBER not in record:
        if draft.id:
            context.memory["last id"] = (draft.id, draft.part_of)
        else:
            draft.id, draft.part_of = context.memory.get("last id", ("", draft.part_of))
    if re.fullmatch(r"\d{1,15}(\.0)?", number := text(cells.get("turn")).strip()):
        draft.sequence = float(number)
