"""DeepEval's conversational goldens."""

import json
from collections.abc import Iterable, Iterator

from evals.conversation import Conversation


def write(conversations: Iterable[Conversation]) -> Iterator[str]:
    yield "["
    for number, conversation in enumerate(conversations):
        turns = [{"role": turn.role, "content": turn.content} for turn in conversation.turns]
        yield "," * bool(number) + json.dumps({"scenario": conversation.id, "turns": turns})
    yield "]"
