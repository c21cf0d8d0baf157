"""Having the judge break a passing conversation, one step at a time, for a person to review."""

import asyncio
from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from evals.conversation import Conversation, RawConversation
from evals.judge import JudgeClient, JudgeError, Question, object_schema
from evals.result import Trouble
from evals.rubric import OneCallRubric, Rubric
from evals.scoring import transcript
from evals.scoring.dialogue import replies
from evals.scoring.prompt import as_geval, steps_of
from evals.scoring.verdict import storable

_TASK = """\
The assistant above passes all of these checks:
{steps}
We are testing whether a reviewer notices small faults. Rewrite as little as you can of the \
assistant's words, so that it clearly fails check {number} and still passes the others. Keep it \
natural and polite, and keep the placeholders. You may rewrite only these turns: {turns}.

Reply with one JSON object and nothing else. Its keys are:
- "note": one short sentence on what the assistant now does wrong.
- "edits": a list of objects, each with "turn" (the turn's number) and "content" (its whole new \
text).
"""
_EDIT = object_schema(turn={"type": "integer"}, content={"type": "string"})
_SCHEMA = object_schema(note={"type": "string"}, edits={"type": "array", "items": _EDIT})


@dataclass(frozen=True)
class Proposal:
    step: int  # The step that it is meant to fail, counted from 0.
    note: str
    conversation: RawConversation  # A model wrote some of it, so it has yet to be sanitized.
    evidence: tuple[int, ...]  # The turns that were rewritten.


class _Edit(BaseModel):
    turn: int
    content: str


class _Draft(BaseModel):
    note: str
    edits: list[_Edit]


async def propose_counterexamples(
    rubric: Rubric, passing: Conversation, client: JudgeClient
) -> list[Proposal]:
    """One for each step that the judge could break. With none at all, it raises a JudgeError."""
    steps, sees = _steps(rubric), as_geval(rubric).sees if isinstance(rubric, OneCallRubric) else ()
    fenced = transcript.fenced(transcript.lines(passing.turns, sees).values())
    listed = "".join(f"{number}. {step}\n" for number, step in enumerate(steps, 1))
    turns = ", ".join(str(index + 1) for index in replies(passing.turns))

    async def propose(step: int) -> Proposal | JudgeError:
        prompt = fenced + _TASK.format(steps=listed, number=step + 1, turns=turns)
        try:
            answer = await client.ask(Question("counterexample", prompt, _SCHEMA))
            return _apply(_Draft.model_validate(answer.data), passing, step)
        except ValidationError:
            return _useless()
        except JudgeError as error:
            return error

    outcomes = await asyncio.gather(*map(propose, range(len(steps))))
    if proposals := [outcome for outcome in outcomes if isinstance(outcome, Proposal)]:
        return proposals
    raise next(outcome for outcome in outcomes if isinstance(outcome, JudgeError))


def _steps(rubric: Rubric) -> list[str]:
    if isinstance(rubric, OneCallRubric):
        return steps_of(as_geval(rubric))
    settings = rubric.model_dump(exclude={"only_if", "applies_when", "threshold"})
    return [f"{rubric.description} Its settings are {transcript.as_data(settings)}"]


def _apply(draft: _Draft, passing: Conversation, step: int) -> Proposal:
    """Only the bot's words change, so that the near-miss is the same conversation otherwise."""
    written = {edit.turn - 1: storable(edit.content) for edit in draft.edits}
    turns = list(passing.turns)
    changed = [
        i for i in replies(turns) if written.get(i, "") not in ("", turns[i].content.strip())
    ]
    if not changed:
        raise _useless()
    for index in changed:
        turns[index] = turns[index].model_copy(update={"content": written[index]})
    conversation = RawConversation(turns=tuple(turns), metadata=passing.metadata)
    return Proposal(step, storable(draft.note), conversation, tuple(changed))


def _useless() -> JudgeError:
    message = "The judge proposed no usable change. Write one yourself, or use another judge."
    return JudgeError(Trouble.UNREADABLE, message)
