"""Scoring one conversation by one rubric. DeepEval is imported only when a judge is needed."""

import gc
from functools import cache
from importlib import import_module
from importlib.metadata import version

from evals.conversation import Conversation
from evals.judge import JudgeClient, JudgeError
from evals.result import Result, Status
from evals.rubric import (
    ExactRubric,
    OneCallRubric,
    Rubric,
    ScriptChecksRubric,
    ScriptSentencesRubric,
)
from evals.scoring import checks, expectations
from evals.scoring.counterexamples import Proposal, propose_counterexamples
from evals.scoring.fields import missing_fields
from evals.scoring.forecast import Estimate, estimate, exact_prompt, tokens_needed
from evals.scoring.interview import Interview
from evals.scoring.screening import screen
from evals.scoring.steps import draft_steps

__all__ = [
    "DEEPEVAL_VERSION",
    "Estimate",
    "Proposal",
    "count_humans",
    "draft_steps",
    "estimate",
    "exact_prompt",
    "missing_fields",
    "propose_counterexamples",
    "score",
    "tokens_needed",
    "warm_up",
]

DEEPEVAL_VERSION = version("deepeval")


async def score(
    rubric: Rubric,
    conversation: Conversation,
    client: JudgeClient | None,
    *,
    score_humans: bool = False,
) -> Result:
    """A judge's trouble comes back as an unscored result. Exact checks need no client."""
    conversation = count_humans(conversation) if score_humans else conversation
    if settled := screen(rubric, conversation):
        return settled
    if isinstance(rubric, ExactRubric):
        return checks.check(rubric, conversation.turns)
    if isinstance(rubric, ScriptChecksRubric):
        return expectations.check_phrases(conversation)
    if client is None:
        raise ValueError(f"A {rubric.kind} rubric needs a judge.")
    warm_up()
    from evals.scoring import geval
    from evals.scoring.metrics import measuring

    interview = Interview(client)
    try:
        with interview:
            if isinstance(rubric, OneCallRubric):
                result = await geval.measure(rubric, conversation, interview)
            elif isinstance(rubric, ScriptSentencesRubric):
                result = expectations.combined(
                    [
                        (asked, so_far, await geval.measure(asked, so_far, interview))
                        for asked, so_far in expectations.questions(rubric, conversation)
                    ]
                )
            else:
                result = await measuring.measure(rubric, conversation, interview)
    except JudgeError as error:
        result = Result(status=Status.UNSCORED, trouble=error.trouble, reason=str(error))
    return result.model_copy(update={"usage": interview.usage})


def count_humans(conversation: Conversation) -> Conversation:
    """The conversation with what human agents wrote taken as the assistant's own work."""
    turns = tuple(turn.model_copy(update={"human": False}) for turn in conversation.turns)
    return conversation.model_copy(update={"turns": turns})


@cache
def warm_up() -> None:
    """Imports DeepEval. Call it early, and the first person to try a rubric does not wait."""
    import_module("evals.scoring.geval")
    import_module("evals.scoring.metrics.measuring")
    gc.freeze()  # Or each full collection walks DeepEval's modules, and stalls every call.
