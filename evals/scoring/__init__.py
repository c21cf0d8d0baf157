"""Scoring one conversation by one rubric. DeepEval is imported only when a judge is needed."""

from importlib import import_module
from importlib.metadata import version

from evals.conversation import Conversation
from evals.judge import JudgeClient
from evals.judge.context import REPLY_TOKENS, most_tokens
from evals.result import Result, Status, Trouble
from evals.rubric import PhraseRubric, Rubric
from evals.scoring import exact, prompt
from evals.scoring.filters import why_excluded
from evals.scoring.steps import draft_steps

__all__ = ["DEEPEVAL_VERSION", "draft_steps", "score", "tokens_needed", "warm_up"]

DEEPEVAL_VERSION = version("deepeval")


async def score(
    rubric: Rubric,
    conversation: Conversation,
    client: JudgeClient | None,
    *,
    score_humans: bool = False,
) -> Result:
    """A judge's trouble comes back as an unscored result. Exact checks need no client."""
    if reason := why_excluded(rubric.only_if, conversation):
        return Result(status=Status.NOT_APPLICABLE, reason=reason)
    turns = conversation.turns
    replies = [
        index
        for index, turn in enumerate(turns)
        if turn.role == "assistant" and turn.content.strip() and (score_humans or not turn.human)
    ]
    if not replies:
        reason = "The bot says nothing in this conversation, so there is nothing to score."
        return Result(status=Status.UNSCORED, trouble=Trouble.NO_REPLY, reason=reason)
    if isinstance(rubric, PhraseRubric):
        return exact.check(rubric, turns, replies)
    if client is None:
        raise ValueError("A ConversationalGEval rubric needs a judge.")
    from evals.scoring import geval

    return await geval.measure(rubric, turns, client, score_humans=score_humans)


def tokens_needed(rubric: Rubric, conversation: Conversation) -> int:
    """A safe estimate of the context that a judge needs for the prompt and its reply."""
    if isinstance(rubric, PhraseRubric):
        return 0
    return most_tokens(prompt.preview(rubric, conversation.turns)) + REPLY_TOKENS


def warm_up() -> None:
    """Imports DeepEval now, so that the first person to try a rubric does not wait for it."""
    import_module("evals.scoring.geval")
