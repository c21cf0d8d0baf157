"""A promptfoo configuration that scores stored conversations by `conversation-relevance`."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from evals.conversation import Conversation
from evals.rubric import TurnRelevancyRubric
from evals.scoring.dialogue import exchanges
from evals.scoring.screening import screen

# promptfoo renders texts as Nunjucks templates, and loads a value that names a file or a package.
_ACTIVE = re.compile(r"(?<=\{)(?=[{%#])|(?<=^file:)(?=//)|(?<=^package)(?=:)")


def _inert(text: str) -> str:
    return _ACTIVE.sub(" ", text)


def write(
    conversations: Iterable[Conversation], rubrics: Sequence[TurnRelevancyRubric]
) -> Iterator[str]:
    """JSON values in YAML, a test to a line. Its `echo` provider calls no bot."""
    yield "# Name the judge when you run it: promptfoo eval --grader openai:chat:MODEL\n"
    yield "prompts: [stored]\nproviders: [echo]\ntests:\n"
    for conversation in conversations:
        assertions = [
            {
                "type": "conversation-relevance",
                "threshold": rubric.threshold,
                "config": {"windowSize": rubric.window},
            }
            for rubric in rubrics
            if not screen(rubric, conversation)
        ]
        pairs = [
            {"input": _inert(each.question.text), "output": _inert(each.reply.text)}
            for each in exchanges(conversation)
        ]
        if assertions:
            test = {
                "description": _inert(conversation.id),
                "vars": {"_conversation": pairs},
                "options": {"disableVarExpansion": True},
                "assert": assertions,
            }
            yield f"  - {json.dumps(test)}\n"
