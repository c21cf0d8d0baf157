"""Joining requests that each repeat some of the conversation so far."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import islice, takewhile

from evals.readers import limits
from evals.readers.drafts import Message
from evals.readers.outcomes import UnreadableError

Line = tuple[str, str]


def is_spoken(message: Message) -> bool:
    return message.speaker not in ("system", "tool") and bool(message.content.strip())


def extend(history: list[Message], request: list[Message], reply: list[Message]) -> None:
    """Add what is new in a request, and its reply. A reply is always new, even if it repeats."""
    if history:
        request = _unseen(history, request)
    history += request + reply
    if len(history) > limits.MAX_TURNS:
        raise UnreadableError(limits.TOO_MANY_TURNS)


def _unseen(history: list[Message], request: list[Message]) -> list[Message]:
    places = [index for index, message in enumerate(request) if is_spoken(message)]
    recent = islice(filter(is_spoken, reversed(history)), 2 * len(places) + 10)
    if repeated := _repeated(_lines(recent)[::-1], _lines(request[i] for i in places)):
        request = request[places[repeated - 1] + 1 :]
    prompts = {message.content for message in history if message.speaker == "system"}
    request = [m for m in request if m.speaker != "system" or m.content not in prompts]
    # Tool calls and results since the last words come back in the next request too.
    pending = set(map(_gist, takewhile(lambda m: not is_spoken(m), reversed(history))))
    leading = list(takewhile(lambda m: not is_spoken(m), request))
    return [m for m in leading if _gist(m) not in pending] + request[len(leading) :]


def _repeated(old: list[Line], new: list[Line]) -> int:
    """How many of the new lines retell the old ones."""
    for size in range(min(len(old), len(new)), 0, -1):
        if old[-size] == new[0] and old[-size:] == new[:size]:
            return size
    # The history was edited: a reply was regenerated or trimmed, or a prompt template filled in.
    earlier = new[:-1]
    blocks = SequenceMatcher(None, old, earlier).get_matching_blocks()[:-1]
    if not blocks:
        return 0
    seen, told = blocks[-1].a + blocks[-1].size, blocks[-1].b + blocks[-1].size
    while seen < len(old) and told < len(earlier) and old[seen][0] == earlier[told][0]:
        seen, told = seen + 1, told + 1
    return told


def _lines(messages: Iterable[Message]) -> list[Line]:
    return [(message.speaker, message.content.strip()) for message in messages]


def _gist(message: Message) -> tuple[str, ...]:
    calls = (call.id or call.name for call in message.tool_calls)
    return (message.speaker, message.tool_call_id or message.content, *calls)
