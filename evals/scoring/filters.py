"""Whether a rubric applies, as far as that can be decided without a judge."""

from pydantic import JsonValue

from evals.conversation import Conversation
from evals.rubric import Filter
from evals.scoring.folding import fold
from evals.scoring.phrases import any_of, find_phrase


def why_excluded(only_if: Filter, conversation: Conversation) -> str | None:
    for key, wanted in only_if.metadata.items():
        if not _matches(conversation.metadata.get(key), wanted):
            return f"This rubric applies only where {key} is “{wanted}”."
    said = (turn.content for turn in conversation.turns if turn.role == "user")
    if only_if.user_says and not any(find_phrase(only_if.user_says, text) for text in said):
        return f"The user never says {any_of(only_if.user_says)}."
    return None


def _matches(value: JsonValue, wanted: JsonValue) -> bool:
    """Compared as text, since a form or a CSV file cannot tell 2 from "2". A list may hold it."""
    if isinstance(value, list):
        return any(_matches(item, wanted) for item in value)
    return value is not None and fold(str(value)).strip() == fold(str(wanted))
