"""Langfuse's traces and observations: from its pages, its API, its exports or its SDKs."""

from collections.abc import Iterator

from evals.readers.drafts import Context, Kind, Span
from evals.readers.fields import (
    Record,
    decoded,
    dig,
    first,
    labels,
    mapping,
    text,
    with_folded_keys,
)

FORMAT = "Langfuse"
_KINDS: dict[str, Kind] = {
    "GENERATION": "model",
    "TOOL": "tool",
    "RETRIEVER": "retriever",
    # These judge or prepare the conversation and are no part of it.
    "GUARDRAIL": "aside",
    "EVALUATOR": "aside",
    "EMBEDDING": "aside",
}
_OF_A_TRACE = {"sessionId", "htmlPath", "html_path", "bookmarked", "observations"}
_EVENTS = ("trace", "span", "generation", "event", "agent", "tool", "chain", "retriever")


def matches(record: Record) -> bool:
    if isinstance(record.get("trace"), dict):
        return "id" in record["trace"]
    return bool(_event(record) or _session(record)) or _is_observation(record) or _is_trace(record)


def read(record: Record, context: Context) -> Iterator[Span]:
    if event := _event(record):
        body = {"timestamp": record.get("timestamp"), "type": event.upper(), **record["body"]}
        yield _trace(body, context) if event == "trace" else _observation(body, "")
    elif session := _session(record):
        for trace in record["traces"]:
            yield from read({"trace": trace | {"sessionId": session}}, context)
    elif _is_observation(record):
        yield _observation(record, "")
    else:
        trace = record.get("trace") or record
        yield (root := _trace(trace, context))
        for observation in decoded(record.get("observations") or trace.get("observations")) or ():
            if isinstance(observation, dict):  # The API's list of traces gives only their ids.
                yield _observation(observation, root.trace)


def _event(record: Record) -> str:
    if not isinstance(record.get("body"), dict):
        return ""
    subject, _, verb = text(record.get("type")).partition("-")
    return subject if subject in _EVENTS and verb in ("create", "update") else ""


def _session(record: Record) -> str:
    """The id of a downloaded session, whose traces need not repeat it."""
    if not isinstance(record.get("traces"), list):
        return ""
    return text(first(record, "sessionId", "id") or dig(record, "session", "id"))


def _is_observation(record: Record) -> bool:
    has_trace = "traceId" in record or "trace_id" in record
    return has_trace and "type" in record and ("startTime" in record or "start_time" in record)


def _is_trace(record: Record) -> bool:
    is_exported = "project_id" in record and "session_id" in record
    return "input" in record and "id" in record and bool(is_exported or _OF_A_TRACE & record.keys())


def _trace(record: Record, context: Context) -> Span:
    fields = with_folded_keys(record)
    id = text(fields.get("id")) or context.position
    fields["tags"] = decoded(fields.get("tags"))
    about = labels(fields, "name", "environment", "release", "version", "tags")
    return Span(
        FORMAT,
        id,
        id,
        session=text(fields.get("sessionid")),
        when=first(fields, "timestamp", "createdat"),
        input=fields.get("input"),
        output=fields.get("output"),
        metadata=labels(mapping(fields.get("metadata"))) | about,
    )


def _observation(record: Record, trace: str) -> Span:
    fields = with_folded_keys(record)
    trace = trace or text(fields.get("traceid"))
    return Span(
        FORMAT,
        trace,
        f"observation {fields['id']}",
        parent=f"observation {fields.get('parentobservationid')}",
        session=text(fields.get("sessionid")),
        kind=_KINDS.get(text(fields.get("type")).upper(), ""),
        name=text(fields.get("name")),
        when=first(fields, "starttime", "timestamp"),
        input=fields.get("input"),
        output=fields.get("output"),
    )
