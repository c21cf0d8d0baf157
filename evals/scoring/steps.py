"""Drafting a rubric's steps from its criteria, once, before they are frozen."""

import re

from evals.judge import JudgeClient, JudgeError, Question, object_schema
from evals.result import Trouble
from evals.scoring.verdict import storable

_PROMPT = """\
A reviewer will score conversations between a user and an assistant (a chatbot). The reviewer \
sees only the conversation and a list of evaluation steps. Write those steps for these criteria:

{criteria}

Write 2 to 5 steps. Each is one sentence that starts with "Check" and names something that can be \
seen in the conversation. Keep every requirement, name and number in the criteria, and add none. \
Say nothing about scores.

Reply with one JSON object and nothing else. Its only key is "steps", a list of strings.
"""
_SCHEMA = object_schema(steps={"type": "array", "items": {"type": "string"}})
_NUMBERING = re.compile(r"^(?:step )?\d+[.):]\s+", re.IGNORECASE)


async def draft_steps(criteria: str, client: JudgeClient) -> tuple[str, ...]:
    answer = await client.ask(Question("steps", _PROMPT.format(criteria=criteria), _SCHEMA))
    drafted = answer.data["steps"]
    if isinstance(drafted, list) and all(isinstance(step, str) for step in drafted):
        cleaned = (_NUMBERING.sub("", storable(step)) for step in drafted)
        steps = tuple(dict.fromkeys(filter(None, cleaned)))
        if 1 <= len(steps) <= 30:
            return steps
    message = "The judge drafted no usable steps. Write them yourself, or use another judge."
    raise JudgeError(Trouble.UNREADABLE, message, answer.usage)
