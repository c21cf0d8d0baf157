from typing import Literal

from portal.rubrics.models import Rubric
from portal.triage.models import Cause, Lane

Verdict = Literal["pass", "fail"]
VERDICTS: dict[str, Verdict] = {
    Cause.RESPONSE: "fail",
    Cause.RETRIEVAL: "fail",
    Cause.TOOL: "fail",
    Cause.RUBRIC: "pass",
}


def decided_verdicts(rubric: Rubric) -> dict[int, Verdict]:
    """By transcript, the verdict that a person's decision says this rubric should give."""
    decided = rubric.failures.filter(cause__in=VERDICTS).exclude(lane=Lane.UNSCORED)
    return {pk: VERDICTS[cause] for pk, cause in decided.values_list("transcript", "cause")}
