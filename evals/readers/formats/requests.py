"""A logged call to a model: a request and its response, as gateways and batch jobs keep them."""

from collections.abc import Iterator

from evals.readers.drafts import Context, Draft, Span
from evals.readers.fields import Record, decoded, dig, first, mapping, text, with_folded_keys
from evals.readers.formats.chat import is_dialogue
from evals.readers.payloads import messages_in

FORMAT = "Logged requests"
_REQUESTS = ("request", "request_body", "body", "inputs", "input")
_RESPONSES = ("response", "responsebody", "outputs", "output", "preferredoutput", "actualoutput")


def matches(record: Record) -> bool:
    request = decoded(first(record, *_REQUESTS))
    if isinstance(request, list):
        return is_dialogue(request)
    if "messages" in record:
        return not record.keys().isdisjoint(("response", "choices")) and bool(_session(record))
    return isinstance(request, dict) and bool(messages_in(request, "user"))


def read(record: Record, context: Context) -> Iterator[Draft | Span]:
    fields = with_folded_keys(record)
    request = decoded(first(record, *_REQUESTS))
    request = request if isinstance(request, dict) else record
    response = first(fields, *_RESPONSES) or {"choices": record.get("choices")}
    id = text(first(fields, "id", "customid", "requestid"))
    when = first(fields, "timestamp", "createdat", "starttime", "created", "date")
    when = when or dig(response, "created")
    metadata = mapping(record.get("metadata"))
    if session := _session(record):
        trace = f"{session} {id} {when}" if id not in ("", session) else context.position
        yield Span(FORMAT, trace, trace, "", session, "", "", when, request, response, metadata)
    else:
        messages = messages_in(request, "user") + messages_in(response, "assistant")
        yield Draft(FORMAT, messages, id, when, metadata)


def _session(record: Record) -> str:
    fields = with_folded_keys(mapping(record.get("metadata")) | record)
    return text(first(fields, "sessionid", "threadid", "conversationid"))
