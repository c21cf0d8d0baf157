"""One draft from the rows, events or spans that make up a conversation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from evals.conversation import Metadata
from evals.readers.drafts import Draft, Message, Span
from evals.readers.fields import folded, text
from evals.readers.history import extend
from evals.readers.traces import exchanges

DateOf = Callable[[Draft | Span], datetime | None]

_UNDATED = datetime.max.replace(tzinfo=UTC)


def join_spans(spans: list[Span], session: str, date_of: DateOf) -> Draft | None:
    """None for traces that have nothing to do with a model, such as health checks."""
    spans = sorted(spans, key=lambda span: date_of(span) or _UNDATED)
    traces = defaultdict(list)
    metadata: Metadata = {}
    for span in spans:
        traces[span.trace].append(span)
        metadata = span.metadata | metadata
    history: list[Message] = []
    for trace in traces.values():
        for request, reply in exchanges(trace):
            extend(history, request, reply)
    telling = [span for span in spans if span.kind or span.input or span.output]
    if not telling:
        return None
    return Draft(
        next((span for span in telling if span.kind == "model"), telling[0]).format,
        history,
        id=session or spans[0].trace,
        when=date_of(spans[0]),
        metadata=metadata,
        fault="" if history else "The trace holds no messages. Was content capture switched on?",
    )


def join_parts(parts: list[Draft], date_of: DateOf) -> Iterator[Draft]:
    for run in _runs(_without_overlap(parts)):
        start = run[0]
        times = [date_of(part) for part in run]
        ordered = _in_order(run, times)
        yield replace(
            next((part for part in run if part.fault), start),
            messages=[message for part in ordered for message in part.messages],
            when=min(filter(None, times), default=start.when),
            metadata=_shared(run),
        )


def _without_overlap(parts: list[Draft]) -> list[Draft]:
    """A message that two files both hold counts once. One that a file repeats was repeated."""
    if parts[0].file == parts[-1].file:
        return parts
    counts: dict[Any, Counter[str]] = defaultdict(Counter)
    kept = []
    for part in parts:
        by_file = counts[str(part.when), *part.messages]
        if by_file[part.file] == max(by_file.values(), default=0):
            kept.append(part)
        by_file[part.file] += 1
    return kept


def _runs(parts: list[Draft]) -> Iterator[list[Draft]]:
    """Where the numbering of turns starts again, another conversation has the same id."""
    run = parts[:1]
    for part in parts[1:]:
        if part.sequence in (0, 1) and run[0].sequence == part.sequence != run[-1].sequence:
            yield run
            run = []
        run.append(part)
    yield run


def _in_order(parts: list[Draft], times: list[datetime | None]) -> list[Draft]:
    orders: list[list[Any]] = [[part.sequence for part in parts], times]
    if not (keys := next((keys for keys in orders if None not in keys), [])):
        return parts
    places = list(range(len(parts)))
    if keys[0] > keys[-1] and keys == sorted(keys, reverse=True):
        places.reverse()  # Newest first, so ties are in reverse too.
    return [parts[place] for place in sorted(places, key=keys.__getitem__)]


def _shared(parts: list[Draft]) -> Metadata:
    """A value that changes from row to row describes a message, not the conversation."""
    values: dict[str, list[Any]] = defaultdict(list)
    for part in parts:
        for key, value in part.metadata.items():
            values[key].append(value)
    shared = {}
    for key, seen in values.items():
        spellings = Counter(map(text, seen))
        if len(spellings) == 1:
            shared[key] = seen[0]
        elif max(map(len, spellings)) < 200 and len(set(map(folded, spellings))) == 1:
            shared[key] = max(seen, key=lambda value: spellings[text(value)])
    return shared
