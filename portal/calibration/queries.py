from typing import Literal

from django.db.models import Exists, OuterRef, Q, QuerySet

from evals.verdicts import Verdict
from portal.accounts.models import User
from portal.calibration.findings import Findings
from portal.calibration.models import Label, Question, Sighting
from portal.calibration.panel import Panel
from portal.calibration.staleness import changes_since, may_answer_another_policy
from portal.judges.models import Judge
from portal.rubrics.models import Rubric, Version
from portal.runs.models import Purpose, Run, State
from portal.transcripts.models import Transcript


def settled_verdicts(rubric: Rubric) -> dict[int, Verdict]:
    """People's verdict on each transcript that has a settled or undisputed one. Never unsure."""
    return Panel(rubric).verdicts


def has_seen_a_verdict(user: User, rubric: Rubric, transcript: Transcript) -> bool:
    """On the conversation in any of its forms. An example's verdict is there for all to read."""
    sightings = Sighting.objects.filter(Q(rubric=rubric) | Q(question__rubric=rubric), user=user)
    in_family = Q(transcript__family=transcript.family)
    return sightings.filter(in_family).exists() or rubric.examples.filter(in_family).exists()


def questions_in_doubt(version: Version) -> list[Question]:
    """Those with labels that were given before an edit which may have changed the policy."""
    answered = version.rubric.questions.filter(
        Exists(Label.objects.filter(question=OuterRef("pk")))
    )
    questions = answered.prefetch_related("versions")
    return [each for each in questions if may_answer_another_policy(each, version)]


def calibrations_of(rubric: Rubric) -> QuerySet[Run]:
    runs = Run.objects.filter(purpose=Purpose.CALIBRATION, versions__rubric=rubric)
    return runs.select_related("judge", "project").prefetch_related("versions")


def current_calibration(version: Version, judge: Judge | None) -> Run | None:
    has_labels = Label.objects.filter(question__rubric=version.rubric).exists()
    if not has_labels or questions_in_doubt(version):
        return None
    done = calibrations_of(version.rubric).filter(state=State.DONE)
    return next((run for run in done if not changes_since(run, version, judge)), None)


def calibration_standing(
    version: Version, judge: Judge | None
) -> Literal["current", "stale", "missing"]:
    if not calibrations_of(version.rubric).filter(state=State.DONE).exists():
        return "missing"
    return "current" if current_calibration(version, judge) else "stale"


def review_set(version: Version, judge: Judge | None) -> set[int]:
    """The transcripts that the current calibration, or else the latest, finds unfit for a gate."""
    done = calibrations_of(version.rubric).filter(state=State.DONE)
    run = current_calibration(version, judge) or done.first()
    return Findings(run, version, Panel(version.rubric)).review_set if run else set()
