"""LangSmith's runs: from its API, its exports, or what its SDK sends."""

from collections.abc import Iterator

from evals.readers.drafts import Context, Kind, Span
from evals.readers.fields import Record, decoded, first, labels, mapping, text

_KINDS: dict[str, Kind] = {"llm": "model", "tool": "tool", "retriever": "retriever"}


def matches(record: Record) -> bool:
    return "run_type" in record or "dotted_order" in record


def read(record: Record, context: Context) -> Iterator[Span]:
    return _spans(record, context.position, "", "")


def _spans(run: Record, position: str, trace: str, parent: str) -> Iterator[Span]:
    id = text(first(run, "id", "run_id")) or position
    parent = text(run.get("parent_run_id")) or parent
    trace = text(run.get("trace_id")) or trace or parent or id
    about = mapping(mapping(run.get("extra")).get("metadata")) | mapping(run.get("metadata"))
    # A run's own "session_id" is its project. The thread is in the metadata.
    thread = run.get("thread_id") or first(about, "thread_id", "session_id", "conversation_id")
    own = {k: v for k, v in labels(about).items() if not k.startswith(("ls_", "langgraph_"))}
    yield Span(
        "LangSmith",
        trace,
        id,
        parent,
        session=text(thread),
        kind=_KINDS.get(text(run.get("run_type")).lower(), ""),
        name=text(run.get("name")),
        when=run.get("start_time"),
        input=run.get("inputs"),
        output=run.get("outputs"),
        metadata={} if parent else own | labels(run, "tags"),
    )
    for number, child in enumerate(decoded(run.get("child_runs")) or ()):
        yield from _spans(child, f"{id} {number}", trace, id)
