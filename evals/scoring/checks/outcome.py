"""How exact checks word and score what they find."""

from collections.abc import Sequence

from evals.conversation import Turn
from evals.result import Evidence, Result, Status


def decided(reason: str, *evidence: Evidence, passed: bool) -> Result:
    status = Status.PASSED if passed else Status.FAILED
    return Result(status=status, score=float(passed), reason=reason, evidence=evidence)


def says(evidence: Evidence, turns: Sequence[Turn]) -> str:
    turn = turns[evidence.turn]
    speaker = "a human agent" if turn.human else f"the {turn.role}"
    quote = " ".join(evidence.quote(turns).split())
    return f"In turn {evidence.turn + 1} {speaker} says “{quote}”"
