"""What the user and the bot said to each other, out of all that a trace recorded.

The outermost span that has a question and a reply knows best what the user saw: the model calls
beneath it hold filled templates, routers and guardrails. They supply the system prompt, earlier
history and tool calls, and they stand in for the outer span when there is none.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from evals.conversation import ToolCall
from evals.readers.drafts import Message, Span
from evals.readers.fields import decoded, dig, is_blank, mapping, passages, text
from evals.readers.history import extend, is_spoken
from evals.readers.payloads import messages_in
from evals.readers.speakers import meaning

Exchange = tuple[list[Message], list[Message]]  # A request and its reply.
Children = dict[str, list[Span]]

_LABELLED = re.compile(r"^(System|Human|AI|Tool|system|user|assistant|tool): ", re.MULTILINE)


def exchanges(spans: list[Span]) -> Iterator[Exchange]:
    """The exchanges in one trace, whose spans come in time order."""
    by_id: dict[str, Span] = {}
    for span in spans:
        _fill(by_id.setdefault(span.id, span), span)
    children: Children = defaultdict(list)
    for span in by_id.values():
        above = (id for id in (span.parent, span.trace) if id in by_id and id != span.id)
        children["" if span.id == span.trace else next(above, "")].append(span)

    everything = list(_beneath("", children))
    calls_a_model = any(span.kind == "model" for span in everything)
    outer = list(_outer("", children, calls_a_model))
    for span, request, reply in outer:
        yield _enriched(request, reply, list(_beneath(span.id, children)))
    if not outer and (thread := _main_thread(everything)):
        question = next(filter(None, (_request(s) for s in everything if not s.kind)), [])
        request, reply = _split(_untemplated(thread, question))
        yield request, _with_passages(reply, everything)


def _fill(span: Span, update: Span) -> None:
    """A span may come twice: started and then finished, or in two overlapping exports."""
    for field in fields(span):
        if is_blank(getattr(span, field.name)):
            setattr(span, field.name, getattr(update, field.name))


def _beneath(id: str, children: Children) -> Iterator[Span]:
    """What a tool does inside itself, such as asking another agent, is not the conversation."""
    for span in children[id]:
        yield span
        if span.kind not in ("tool", "aside"):
            yield from _beneath(span.id, children)


def _outer(
    id: str, children: Children, calls_a_model: bool
) -> Iterator[tuple[Span, list[Message], list[Message]]]:
    for span in children[id]:
        if span.kind or (
            calls_a_model and all(s.kind != "model" for s in _beneath(span.id, children))
        ):
            continue
        request, reply = _request(span), _messages(span.output, "assistant")
        if any(message.speaker == "user" for message in reply):  # The whole state came back.
            request, reply = _split(reply)
        if not reply and not children[span.id] and _is_structured(span.output):
            reply = [Message("assistant", text(decoded(span.output)))]
        is_alone = span.id == span.trace and not children[span.id]
        if is_alone and reply and not request and not mapping(span.input):  # The bot spoke first.
            yield span, _messages(span.input, "user"), reply
        elif request and (any(map(is_spoken, reply)) or not children[span.id]):
            yield span, request, reply
        else:
            yield from _outer(span.id, children, calls_a_model)


def _messages(payload: Any, role: str) -> list[Message]:
    messages = []
    for message in messages_in(payload, role):
        known = meaning(message.speaker)
        if known and known != "human":
            message = message._replace(speaker="assistant" if known == "agent" else known)
        if message.content or message.tool_calls or known == "tool":
            messages.append(message)
    return messages


def _request(span: Span) -> list[Message]:
    messages = _messages(span.input, "user")
    return messages if any(message.speaker == "user" for message in messages) else []


def _prompt(span: Span) -> list[Message]:
    """A model's input, which some libraries log as one text with a label before each message."""
    messages = _messages(span.input, "user")
    if len(messages) == 1 and _LABELLED.match(messages[0].content):
        parts = _LABELLED.split(messages[0].content)[1:]
        pairs = [[role, words.strip()] for role, words in zip(parts[::2], parts[1::2], strict=True)]
        return _messages(pairs, "user")
    return messages


def _split(messages: list[Message]) -> Exchange:
    end = max((n for n, m in enumerate(messages, 1) if m.speaker == "user"), default=0)
    return messages[:end], messages[end:]


def _main_thread(spans: list[Span]) -> list[Message]:
    """The longest run of model calls under one system prompt. Side calls have their own."""
    threads: dict[str, list[Message]] = defaultdict(list)
    for span in spans:
        if span.kind == "model":
            request, reply = _prompt(span), _messages(span.output, "assistant")
            if not reply and _is_structured(span.output):
                reply = [Message("assistant", text(decoded(span.output)))]
            prompt = next((m.content for m in request if m.speaker == "system"), "")
            if not any(message.speaker == "user" for message in request):
                prompt = next(reversed(threads), prompt)  # Only a tool's result: a continuation.
            extend(threads[prompt], request + reply, [])
    spoken = [thread for thread in threads.values() if any(map(is_spoken, thread))]
    return max(spoken, key=lambda thread: (len(thread), len(thread[-1].content)), default=[])


def _is_structured(output: Any) -> bool:
    """Whether a model's output is its own structured answer, not an API's empty envelope."""
    keys = mapping(output).keys()
    return bool(keys) and keys.isdisjoint({"choices", "generations", "role", "output", "usage"})


def _untemplated(thread: list[Message], question: list[Message]) -> list[Message]:
    request, reply = _split(thread)
    if request and question and question[-1].content in request[-1].content:
        return [*request[:-1], question[-1], *reply]
    return thread


def _enriched(request: list[Message], reply: list[Message], inner: list[Span]) -> Exchange:
    sent, work = _split(_main_thread(inner))
    if len(request) == 1 and sent and request[0].content in sent[-1].content:
        replies = [n for n, m in enumerate(sent, 1) if m.speaker == "assistant"]
        request = sent[: max(replies, default=0)] + request
    if sent and sent[0].speaker == "system" and request[0].speaker != "system":
        request = [sent[0], *request]
    if not any(message.speaker == "tool" for message in reply):
        reply = _tool_use(work, inner) + reply
    return request, _with_passages(reply, inner)


def _tool_use(work: list[Message], spans: list[Span]) -> list[Message]:
    if any(message.speaker == "tool" for message in work):
        used = (message for message in work if message.tool_calls or message.speaker == "tool")
        return [m._replace(content="") if m.tool_calls else m for m in used]
    messages = []
    for span in spans:
        if span.kind == "tool":
            call = ToolCall(name=span.name, arguments=text(decoded(span.input)))
            output = decoded(span.output)
            messages.append(Message("assistant", tool_calls=(call,)))
            messages.append(Message("tool", text(dig(output, "output") or output), name=span.name))
    return messages


def _with_passages(reply: list[Message], spans: list[Span]) -> list[Message]:
    found = (p for span in spans if span.kind == "retriever" for p in passages(span.output))
    if reply and (retrieved := tuple(dict.fromkeys(found))):
        return [*reply[:-1], reply[-1]._replace(retrieval_context=retrieved)]
    return reply
