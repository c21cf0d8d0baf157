"""A test of a promptfoo configuration. The files that it refers to are never opened."""

from collections.abc import Iterator

from evals.readers.drafts import Context, Draft
from evals.readers.fields import Record, decoded, dig, first, labels, mapping
from evals.readers.messages import parse_messages
from evals.readers.outcomes import UnreadableError
from evals.readers.payloads import messages_in


def matches(record: Record) -> bool:
    return isinstance(record.get("vars"), dict)


def read(record: Record, context: Context) -> Iterator[Draft]:
    variables = record["vars"]
    listed = decoded(first(variables, "_conversation", "messages", "conversation", "history"))
    if isinstance(listed, str):
        raise UnreadableError("Its conversation is in another file. Import that file.")
    messages = parse_messages(listed or [])
    if reply := record.get("providerOutput") or dig(record, "response", "output"):
        others = {key: value for key, value in variables.items() if isinstance(value, str)}
        if not messages or messages[-1].speaker == "assistant":
            messages += messages_in(others, "user")
        messages += messages_in(reply, "assistant")
    if not messages:
        raise UnreadableError("The test has no recorded reply.")
    metadata = labels(record, "description") | mapping(record.get("metadata"))
    yield Draft("promptfoo", messages, metadata=metadata)
