"""A transcript as the user and the bot spoke it, with the way back to its turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from evals.conversation import Turn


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


def messages(turns: Sequence[Turn]) -> list[Message]:
    """Alternates between user and bot. What only a human agent answered is left out."""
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
    if not is_with_human:
        kept += waiting

    found, start = [], 0
    for is_reply, group in groupby(kept, lambda index: turns[index].role == "assistant"):
        indexes = tuple(group)
        text = "\n".join(turns[index].content for index in indexes)
        # Passages may sit on the question, or on a tool's turn between question and reply.
        end = indexes[-1] + 1
        passages = [p for turn in turns[start:end] for p in turn.retrieval_context if p.strip()]
        found.append(Message(is_reply, text, indexes, tuple(dict.fromkeys(passages))))
        start = end if is_reply else indexes[0]
    return found


def exchanges(turns: Sequence[Turn]) -> list[Exchange]:
    return [Exchange(*pair) for pair in pairwise(messages(turns)) if pair[1].is_reply]


def _is_bot(turn: Turn) -> bool:
    return turn.role == "assistant" and not turn.human
