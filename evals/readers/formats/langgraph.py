"""A LangGraph thread's state. Its history is many such states, which join as one session."""

from collections.abc import Iterator

from evals.readers.drafts import Context, Draft, Span
from evals.readers.fields import Record, dig, first, labels, mapping, text
from evals.readers.messages import parse_messages

FORMAT = "LangGraph thread"
_STATES = ("values", "channel_values")


def matches(record: Record) -> bool:
    return isinstance(dig(first(record, *_STATES), "messages"), list)


def read(record: Record, context: Context) -> Iterator[Draft | Span]:
    messages = first(record, *_STATES)["messages"]
    about = mapping(dig(record, "config", "configurable")) | mapping(record.get("checkpoint"))
    about |= mapping(record.get("metadata")) | record
    thread, when = text(about.get("thread_id")), first(record, "created_at", "ts")
    metadata = labels(about, "graph_id", "assistant_id", "model_name")
    if thread and (step := text(about.get("checkpoint_id"))):
        state = {"messages": messages}
        yield Span(FORMAT, step, step, session=thread, when=when, input=state, metadata=metadata)
    else:
        yield Draft(FORMAT, parse_messages(messages), thread, when, metadata)
