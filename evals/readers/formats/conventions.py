"""Where each instrumentation puts a span's messages: GenAI, OpenInference, OpenLLMetry, AI SDK."""

from typing import Any

from evals.readers.drafts import Kind, Span
from evals.readers.fields import Record, decoded, first, labels, mapping, text

Event = tuple[str, Record]

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("llm", "chat", "text_completion", "generate_content", "generation"), "model"),
    **dict.fromkeys(("tool", "execute_tool"), "tool"),
    **dict.fromkeys(("retriever", "retrieval"), "retriever"),
    **dict.fromkeys(("embedding", "embeddings", "reranker", "guardrail", "evaluator"), "aside"),
}
_OPERATIONS = (
    *("openinference.span.kind", "gen_ai.operation.name"),
    *("traceloop.span.kind", "langfuse.observation.type"),
)
_SESSIONS = (
    *("session.id", "langfuse.session.id", "gen_ai.conversation.id", "gen_ai.session.id"),
    *("traceloop.association.properties.session_id", "traceloop.association.properties.thread_id"),
    *("ai.telemetry.metadata.sessionId", "langsmith.metadata.session_id", "gen_ai.thread.id"),
)
_PROMPTS = ("gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt", "ai.prompt.messages")
_COMPLETIONS = ("gen_ai.output.messages", "llm.output_messages", "gen_ai.completion")
_INPUTS = (
    *("input.value", "traceloop.entity.input", "gen_ai.tool.call.arguments", "ai.prompt"),
    *("ai.toolCall.args", "langfuse.observation.input", "langfuse.trace.input"),
    "gcp.vertex.agent.llm_request",
)
_OUTPUTS = (
    *("output.value", "traceloop.entity.output", "gen_ai.tool.call.result", "ai.response.text"),
    *("ai.toolCall.result", "langfuse.observation.output", "langfuse.trace.output"),
    "gcp.vertex.agent.llm_response",
)


def describe(span: Span, attributes: Record, events: list[Event]) -> None:
    """Fill in what a span's attributes and events say about the conversation."""
    for name, fields in events:
        if name.startswith(("gen_ai.content.", "gen_ai.client.inference")):
            attributes = attributes | fields
    if isinstance(listed := decoded(attributes.get("events")), list):  # Pydantic AI's early form.
        events = [(text(event.get("event.name")), event) for event in map(mapping, listed)]
    asked, answered = _from_events(events)
    prompt = _gathered(attributes, _PROMPTS) or asked
    completion = _gathered(attributes, _COMPLETIONS) or answered

    operation = text(first(attributes, *_OPERATIONS)).lower()
    span.kind = _KINDS.get(operation, "model" if prompt and not operation else "")
    if "ai.toolCall.name" in attributes:
        span.kind = "tool"
    is_openinference = attributes.get("openinference.span.kind")
    span.format = "OpenInference" if is_openinference else "OpenTelemetry GenAI"
    about = mapping(attributes.get("metadata"))
    span.session = text(first(attributes, *_SESSIONS) or first(about, "session_id", "thread_id"))
    tool = first(attributes, "gen_ai.tool.name", "tool.name", "ai.toolCall.name")
    span.name = text(tool) or span.name
    span.input = prompt or first(attributes, *_INPUTS)
    if prompt and (instructions := decoded(attributes.get("gen_ai.system_instructions"))):
        span.input = {"system": instructions, "messages": prompt}
    documents = _gathered(attributes, ("retrieval.documents", "gen_ai.retrieval.documents"))
    span.output = documents or completion or first(attributes, *_OUTPUTS)
    if model := first(attributes, "gen_ai.request.model", "llm.model_name"):
        span.metadata = labels({"model": model}) if span.kind == "model" else {}


def _from_events(events: list[Event]) -> tuple[list[Record], list[Record]]:
    asked, answered = [], []
    for name, fields in events:
        fields = mapping(fields.get("gen_ai.event.content")) or _tree(fields)
        if name == "gen_ai.choice":
            message = decoded(fields.get("message", fields))
            fields = message if isinstance(message, dict) else {"content": message}
            answered.append({"role": "assistant", **fields})
        elif name.startswith("gen_ai.") and name.endswith(".message"):
            blocks = decoded(fields.get("content"))
            content = blocks if isinstance(blocks, list) else fields.get("content")
            message = {"role": name.split(".")[1], "tool_call_id": fields.get("id")}
            asked.append({**message, **fields, "content": content})
    return asked, answered[:1]


def _gathered(attributes: Record, names: tuple[str, ...]) -> Any:
    """A value that is either whole, or spread over names such as "gen_ai.prompt.0.role"."""
    for name in names:
        start = f"{name}."
        parts = {k[len(start) :]: v for k, v in attributes.items() if k.startswith(start)}
        if isinstance(gathered := _tree(parts), list):
            return gathered
        if whole := decoded(attributes.get(name)):
            return _tree(whole) if name.startswith(("llm.", "retrieval.")) else whole
    return None


def _tree(value: Any) -> Any:
    if isinstance(value, list):
        return [_tree(item) for item in value]
    if not isinstance(value, dict):
        return value
    tree: Record = {}
    for key, item in value.items():
        head, dot, rest = key.partition(".")
        if dot and isinstance(tree.setdefault(head, {}), dict):
            tree[head][rest] = item
        elif not dot:
            tree[head] = dict(item) if isinstance(item, dict) else item
    if tree and all(map(str.isdecimal, tree)):
        return [_tree(tree[key]) for key in sorted(tree, key=int)]
    return {key: _tree(item) for key, item in tree.items()}
