"""OpenTelemetry spans and log events: OTLP JSON, Tempo, Jaeger, SDK dumps and Phoenix tables."""

from collections.abc import Iterator
from typing import Any

from evals.readers.drafts import Context, Span
from evals.readers.fields import Record, decoded, dig, first, is_blank, labels, mapping, text
from evals.readers.formats.conventions import describe

_RESOURCES = ("resourceSpans", "resource_spans", "batches", "resourceLogs", "resource_logs")
_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans", "scopeLogs", "scope_logs")
_TRACES = ("traceId", "trace_id", "traceID", "context.trace_id", "TraceId")
_ATTRIBUTES = ("attributes", "span_attributes", "spanAttributes", "SpanAttributes", "tags")
_STARTS = (
    *("startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime", "timestamp"),
    *("timeUnixNano", "observedTimeUnixNano", "Timestamp"),
)
_PARENTS = ("parentSpanId", "parent_span_id", "parent_id", "parentId", "ParentSpanId")
_ABOUT = ("service.name", "service.version", "deployment.environment.name")


def matches(record: Record) -> bool:
    keys = record.keys()
    if not keys.isdisjoint(_RESOURCES) or not keys.isdisjoint(_SCOPES):
        return True
    if "context.trace_id" in record or dig(record, "context", "trace_id"):
        return True
    has_attributes = not keys.isdisjoint(_ATTRIBUTES[:-1]) or "operationName" in record
    return has_attributes and not keys.isdisjoint(_TRACES)


def read(record: Record, context: Context) -> Iterator[Span]:
    if record.keys().isdisjoint((*_RESOURCES, *_SCOPES)):
        yield _span(record, {}, context)
        return
    for resource in first(record, *_RESOURCES) or [record]:
        about = _attributes(dig(resource, "resource", "attributes"))
        for scope in first(resource, *_SCOPES) or ():
            logs = first(scope, "logRecords", "log_records") or ()
            for span in (*(scope.get("spans") or ()), *_as_spans(logs)):
                yield _span(span, about, context)


def _as_spans(logs: Any) -> list[Record]:
    """Log records, as the events of the spans that they belong to."""
    spans: dict[str, Record] = {}
    for log in logs:
        attributes = _attributes(log.get("attributes"))
        name = first(log, "eventName", "event_name") or attributes.get("event.name")
        event = {"name": name, "attributes": attributes | mapping(_value(log.get("body")))}
        key = text(first(log, "spanId", "span_id"))
        spans.setdefault(key, {**log, "events": []})["events"].append(event)
    return list(spans.values())


def _span(record: Record, resource: Record, context: Context) -> Span:
    fields = mapping(record.get("context")) | record
    attributes = _attributes(first(record, *_ATTRIBUTES))
    for key, value in record.items():
        if key.startswith("attributes.") and not is_blank(value):
            attributes[key.removeprefix("attributes.")] = value
    attributes.setdefault("openinference.span.kind", first(record, "span_kind", "spanKind"))
    events = [
        (text(event.get("name")), _attributes(event.get("attributes")))
        for event in decoded(first(record, "events", "span_events")) or ()
    ]
    references = record.get("references") or [record.get("parentSpanContext") or {}]
    id = first(fields, "spanId", "span_id", "spanID", "context.span_id", "SpanId", "id")
    span = Span(
        "",
        trace=text(first(fields, *_TRACES)) or context.position,
        id=text(id) or context.position,
        parent=text(first(fields, *_PARENTS) or first(references[0], "spanID", "spanId")),
        name=text(first(record, "name", "operationName")),
        when=_start(first(record, *_STARTS)),
    )
    describe(span, resource | attributes, events)
    if span.kind == "model":
        span.metadata = labels(resource, *_ABOUT) | span.metadata
    return span


def _start(value: Any) -> Any:
    return value[0] + value[1] / 1e9 if isinstance(value, list) else value  # JavaScript's hrtime.


def _attributes(listed: Any) -> Record:
    """Attributes by their dotted names, however they were written."""
    if isinstance(listed := decoded(listed), list):
        return {item["key"]: _value(item.get("value")) for item in listed}
    flat: Record = {}
    for key, value in mapping(listed).items():
        if isinstance(value, dict) and not key.endswith(("value", "metadata", "message")):
            flat |= {f"{key}.{inner}": item for inner, item in _attributes(value).items()}
        else:
            flat[key] = value
    return flat


def _value(value: Any) -> Any:
    match value:
        case {"arrayValue": array} | {"array_value": array}:
            return [_value(item) for item in array.get("values", ())]
        case {"kvlistValue": pairs} | {"kvlist_value": pairs}:
            return _attributes(pairs.get("values", []))
        case dict() if len(value) == 1 and next(iter(value)).lower().endswith("value"):
            return next(iter(value.values()))
    return value
