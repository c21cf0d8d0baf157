"""A test of a promptfoo configuration. The files that it refers to are never opened."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from evals.readers.drafts import Context, Draft
from evals.readers.fields import Record, decoded, dig, first, labels, mapping, with_folded_keys
from evals.readers.messages import parse_messages
from evals.readers.outcomes import UnreadableError
from evals.readers.payloads import messages_in

RELEVANCE = "conversation_relevance"  # The metadata that says which rubric a test is for.


class Relevance(NamedTuple):
    window: Any
    threshold: Any

    @property
    def label(self) -> str:
        return f"window {self.window}, pass mark {self.threshold}"


def with_defaults(tests: list[Any], configuration: Record) -> list[Any]:
    """Each test, followed by the assertions that `defaultTest` adds to all."""
    shared = _listed(mapping(with_folded_keys(configuration).get("defaulttest")).get("assert"))
    return [
        t | {"assert": _listed(t.get("assert")) + shared} if isinstance(t, dict) else t
        for t in tests
    ]


def relevance_assertions(test: Record) -> list[Relevance]:
    return [
        Relevance(
            first(with_folded_keys(mapping(each.get("config"))), "windowsize") or 5,
            each.get("threshold", 0.5),
        )
        for each in map(mapping, _listed(test.get("assert")))
        if each.get("type") == "conversation-relevance"
    ]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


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
    if assertions := relevance_assertions(record):
        metadata[RELEVANCE] = assertions[0].label
    yield Draft("promptfoo", messages, metadata=metadata)
