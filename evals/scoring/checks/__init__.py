"""Exact checks, which need no judge."""

from collections.abc import Sequence

from evals.conversation import Turn
from evals.result import Result
from evals.rubric import AsksAgainRubric, ExactRubric, PhraseRubric, ToolCallRubric, ToolOrderRubric
from evals.scoring.checks import asking_again, saying, tools


def check(rubric: ExactRubric, turns: Sequence[Turn]) -> Result:
    match rubric:
        case PhraseRubric():
            return saying.check(rubric, turns)
        case AsksAgainRubric():
            return asking_again.check(rubric, turns)
        case ToolCallRubric():
            return tools.check_call(rubric, turns)
        case ToolOrderRubric():
            return tools.check_order(rubric, turns)
