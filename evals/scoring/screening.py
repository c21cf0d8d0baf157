"""The results that are settled before any scoring."""

from evals.conversation import Conversation
from evals.result import Result, Status, Trouble
from evals.rubric import MetricRubric, Rubric, ScriptRubric, ToolCallRubric, ToolOrderRubric
from evals.scoring.dialogue import exchanges, replies
from evals.scoring.expectations import BOT_TROUBLE, expected_of
from evals.scoring.fields import HOW_TO_SUPPLY, missing_fields
from evals.scoring.filters import why_excluded


def screen(rubric: Rubric, conversation: Conversation) -> Result | None:
    if problem := conversation.metadata.get(BOT_TROUBLE):
        return Result(status=Status.UNSCORED, trouble=Trouble.BOT, reason=str(problem))
    if isinstance(rubric, ScriptRubric) and not _expects_something(rubric, conversation):
        return Result(status=Status.NOT_APPLICABLE, reason="No script expects this of it.")
    if reason := why_excluded(rubric.only_if, conversation):
        return Result(status=Status.NOT_APPLICABLE, reason=reason)
    if not _has_work(rubric, conversation):
        reason = "The bot gives no reply in this conversation, so there is nothing to score."
        return Result(status=Status.UNSCORED, trouble=Trouble.NO_REPLY, reason=reason)
    if missing := missing_fields(rubric, conversation):
        reason = " ".join(
            f"This rubric needs {name}, which the transcript lacks. {HOW_TO_SUPPLY[name]}"
            for name in missing
        )
        return Result(status=Status.UNSCORED, trouble=Trouble.MISSING_FIELD, reason=reason)
    return None


def _expects_something(rubric: ScriptRubric, conversation: Conversation) -> bool:
    expected = (each for _, each in expected_of(conversation))
    return any(e.judged if rubric.needs_judge else e.says or e.never_says for e in expected)


def _has_work(rubric: Rubric, conversation: Conversation) -> bool:
    turns = conversation.turns
    if isinstance(rubric, ToolCallRubric | ToolOrderRubric):
        return any(turn.role == "assistant" and not turn.human for turn in turns)
    # DeepEval gives 1 to a conversation in which no message of the user's is answered.
    return bool(exchanges(conversation) if isinstance(rubric, MetricRubric) else replies(turns))
