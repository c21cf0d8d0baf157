from collections.abc import Sequence

from evals.conversation import Conversation, Turn
from evals.sanitizer.policy import Remembered
from evals.sanitizer.rewrite import carry_over, remove_values


def rewrite_texts(
    texts: Sequence[str], before: Conversation, after: Conversation, remembered: Remembered | None
) -> list[str]:
    """Take out of reasons and notes what was taken out of the conversation that they are about."""
    carried = carry_over(before, after, texts) if before != after else list(texts)
    if not (remembered and carried):
        return carried
    # As further turns, they get placeholders that the conversation does not use for other values.
    notes = tuple(Turn(role="user", content=text) for text in carried)
    whole = remove_values(after.model_copy(update={"turns": after.turns + notes}), remembered)
    return [turn.content for turn in whole.turns[len(after.turns) :]]
