"""An OTLP/HTTP request, split by trace into records that the readers take."""

import json
import zlib
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from evals.readers.choices import Choices
from evals.readers.drafts import Context
from evals.readers.formats import opentelemetry
from evals.readers.outcomes import MISSHAPEN, UnreadableError

MAX_BYTES = 50_000_000  # Unpacked.


@dataclass
class Trace:
    session: str = field(default="", repr=False)
    lines: list[str] = field(default_factory=list, repr=False)  # JSON Lines, one for each span.


def traces_in(body: bytes, *, is_json: bool) -> dict[str, Trace]:
    traces = defaultdict[str, Trace](Trace)
    context = Context(Choices(), "", "", 0, (), {})
    try:
        for record in _single_spans(_unpacked(body), is_json=is_json):
            [span] = opentelemetry.read(record, context)
            trace = traces[span.trace]
            trace.session = trace.session or span.session
            trace.lines.append(json.dumps(record) + "\n")
    except (DecodeError, zlib.error, *MISSHAPEN):
        raise UnreadableError("It is not an OTLP request with traces.") from None
    return traces


def _unpacked(body: bytes) -> bytes:
    if body.startswith(b"\x1f\x8b"):
        body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES + 1)
    if len(body) > MAX_BYTES:
        raise UnreadableError(f"It is over {MAX_BYTES // 10**6} MB. Send smaller batches.")
    return body


def _single_spans(body: bytes, *, is_json: bool) -> Iterator[dict[str, Any]]:
    request = (
        json.loads(body) if is_json else MessageToDict(ExportTraceServiceRequest.FromString(body))
    )
    for resource in request.get("resourceSpans", ()):
        for scope in resource.get("scopeSpans", ()):
            for span in scope.get("spans", ()):
                for name in () if is_json else span.keys() & {"traceId", "spanId", "parentSpanId"}:
                    span[name] = b64decode(span[name]).hex()
                alone = {
                    "resource": resource.get("resource", {}),
                    "scopeSpans": [{"spans": [span]}],
                }
                yield {"resourceSpans": [alone]}
