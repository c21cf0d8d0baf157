"""ChatGPT's export: a tree of edits and regenerations, of which one branch was kept."""

from collections.abc import Iterator

from evals.conversation import ToolCall
from evals.readers.drafts import Context, Draft, Message
from evals.readers.fields import Record, dig, first, labels, text

_UNSEEN = ("thoughts", "reasoning_recap", "user_editable_context", "model_editable_context")


def matches(record: Record) -> bool:
    return isinstance(record.get("mapping"), dict)


def read(record: Record, context: Context) -> Iterator[Draft]:
    yield Draft(
        "ChatGPT export",
        [message for node in _branch(record) for message in _message(node.get("message") or {})],
        id=text(first(record, "conversation_id", "id")),
        when=record.get("create_time"),
        metadata=labels(record, "title", "default_model_slug"),
    )


def _branch(record: Record) -> list[Record]:
    nodes = dict(record["mapping"])
    id = record.get("current_node")
    if id not in nodes:
        parents = {node.get("parent") for node in nodes.values()}
        leaves = [id for id in reversed(nodes) if id not in parents]
        id = max(leaves, key=lambda id: dig(nodes[id], "message", "create_time") or 0)
    branch = []
    while node := nodes.pop(id, None):
        branch.append(node)
        id = node.get("parent")
    return branch[::-1]


def _message(message: Record) -> Iterator[Message]:
    content = message.get("content") or {}
    is_hidden = dig(message, "metadata", "is_visually_hidden_from_conversation")
    if is_hidden or content.get("content_type") in _UNSEEN:
        return
    parts = content.get("parts") or [first(content, "text", "result")]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    if not (words := "\n".join(filter(None, texts))).strip():
        return
    role = text(message["author"]["role"])
    if role == "tool":
        yield Message(role, words, name=text(message["author"].get("name")))
    elif role == "assistant" and (tool := message.get("recipient") or "all") != "all":
        yield Message(role, tool_calls=(ToolCall(name=tool, arguments=words),))
    else:
        yield Message(role, words)
