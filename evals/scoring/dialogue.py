"""A transcript as the user and the bot spoke it, with the way back to its turns."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from evals.conversation import Conversation, Turn


@dataclass(frozen=True)
class Message:
    """All that one side says before the other speaks."""

    is_reply: bool
    text: str
    indexes: tuple[int, ...]  # Of the turns that hold the text.
    retrieved: tuple[str, ...]


@dataclass(frozen=True)
class Exchange:
    question: Message
    reply: Message


def replies(turns: Sequence[Turn]) -> list[int]:
    """The indexes of the turns in which the bot says something."""
    return [index for index, turn in enumerate(turns) if _is_bot(turn) and turn.content.strip()]


def _bots_part(turns: Sequence[Turn]) -> list[int]:
    """The indexes of what is spoken, without what only a human agent answered."""
    kept: list[int] = []
    waiting: list[int] = []
    is_with_human = False
    for index, turn in enumerate(turns):
        if turn.role == "user" and turn.content.strip():
            waiting = [index] if is_with_human else [*waiting, index]
            is_with_human = False
        elif turn.human:
            is_with_human = True
        elif _is_bot(turn) and turn.content.strip():
            kept += [*waiting, index]
            waiting = []
    return kept if is_with_human else [*kept, *waiting]


def messages(conversation: Conversation) -> list[Message]:
    """Alternates between user and bot."""
    turns = conversation.turns
    found, start = [], 0
    for is_reply, group in groupby(_bots_part(turns), lambda i: turns[i].role == "assistant"):
        indexes = tuple(group)
        text = "\n".join(turns[index].content for index in indexes)
        # Passages may sit on the question, or on a tool's turn between question and reply.
        end = indexes[-1] + 1
        passages = [p for turn in turns[start:end] for p in turn.retrieval_context if p.strip()]
        found.append(Message(is_reply, text, indexes, tuple(dict.fromkeys(passages))))
        start = end if is_reply else indexes[0]
    # Passages that a file gives for the whole conversation were retrieved for its last reply.
    for last in [i for i, message in enumerate(found) if message.is_reply][-1:]:
        passages = metadata_texts(conversation, "retrieval_context")
        found[last] = replace(found[last], retrieved=found[last].retrieved or tuple(passages))
    return found


def exchanges(conversation: Conversation) -> list[Exchange]:
    return [Exchange(*pair) for pair in pairwise(messages(conversation)) if pair[1].is_reply]


def metadata_texts(conversation: Conversation, name: str) -> list[str]:
    value = conversation.metadata.get(name)
    texts = (
        item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    )
    return [text for text in texts if text.strip()]


def _is_bot(turn: Turn) -> bool:
    return turn.role == "assistant" and not turn.human
