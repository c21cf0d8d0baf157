"""Whether a calibration, and the labels under it, still speak for a version and a judge."""

from typing import Any

from evals.scoring import DEEPEVAL_VERSION
from portal.calibration.models import Question
from portal.judges.models import Judge
from portal.rubrics.models import Version
from portal.runs.models import Run

# These tell the judge how to score. Everything else tells people what is right.
_FOR_THE_JUDGE = ("steps", "threshold", "bands", "sees", "window")


def _apart_from(version: Version, *names: str) -> dict[str, Any]:
    return version.definition.model_dump(exclude=set(names))


def changes_since(calibration: Run, version: Version, judge: Judge | None) -> list[str]:
    """What would now give other scores. Another pass mark would not."""
    [calibrated] = calibration.versions.all()
    changes = []
    if _apart_from(calibrated, "threshold") != _apart_from(version, "threshold"):
        steps_differ = calibrated.stored.get("steps") != version.stored.get("steps")
        changes.append("the rubric's steps" if steps_differ else "the rubric's wording")
    if version.definition.needs_judge:
        was = [calibration.judge_settings.get(name) for name in ("url", "model")]
        is_same = judge and judge.pk == calibration.judge_id and not judge.is_retired
        if not (judge and is_same) or [judge.url, judge.model] != was:
            changes.append("the judge")
        if calibration.deepeval_version != DEEPEVAL_VERSION:
            changes.append("DeepEval's version")
    return changes


def may_answer_another_policy(question: Question, version: Version) -> bool:
    """Only a person can tell a new policy from a new wording, so any such edit raises the doubt."""
    asked = _apart_from(version, *_FOR_THE_JUDGE)
    return all(asked != _apart_from(known, *_FOR_THE_JUDGE) for known in question.versions.all())
