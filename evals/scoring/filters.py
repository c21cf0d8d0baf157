"""Whether a rubric applies, as far as that can be decided without a judge."""

import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from pydantic import JsonValue

from evals.conversation import Conversation
from evals.rubric import Filter
from evals.scoring.folding import fold
from evals.scoring.phrases import any_of, find_phrase

_PLACEHOLDER_NUMBER = re.compile(r"_\d+(?=>)")


def why_excluded(only_if: Filter, conversation: Conversation) -> str | None:
    for key, wanted in only_if.metadata.items():
        if not has_value(conversation.metadata.get(key), wanted):
            return f"This rubric applies only where {key} is “{wanted}”."
    said = (turn.content for turn in conversation.turns if turn.role == "user")
    if only_if.user_says and not any(find_phrase(only_if.user_says, text) for text in said):
        return f"The user never says {any_of(only_if.user_says)}."
    called = (call.name.casefold() for turn in conversation.turns for call in turn.tool_calls)
    if only_if.bot_calls and set(map(str.casefold, only_if.bot_calls)).isdisjoint(called):
        return f"The bot never calls {any_of(only_if.bot_calls)}."
    return None


def has_value(value: JsonValue, wanted: JsonValue) -> bool:
    """Compared as text, since a form or a CSV file cannot tell 2 from "2". A list may hold it."""
    if isinstance(value, list):
        return any(has_value(item, wanted) for item in value)
    if value is None:
        return False
    if isinstance(value, int | float):
        with suppress(InvalidOperation):
            return Decimal(str(value)) == Decimal(str(wanted))  # So that 34.0 is "34".
    text = fold(str(value)).strip()
    return fold(str(wanted)) in (text, _PLACEHOLDER_NUMBER.sub("", text))
