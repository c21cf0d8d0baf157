"""The judge's first draft of steps, for a person who waits in the editor."""

from evals.scoring import draft_steps
from portal.judges.connecting import consult
from portal.judges.models import Judge
from portal.work import errands

TOKENS = 4000


def ask_for_steps(criteria: str, judge: Judge) -> list[str]:
    return list(errands.ask(_draft, aside=True, criteria=criteria, judge_id=judge.pk))


def _draft(criteria: str, judge_id: int) -> tuple[str, ...]:
    judge = Judge.objects.get(pk=judge_id)
    return consult(judge, lambda client: draft_steps(criteria, client), tokens=TOKENS)
