from django.core.exceptions import ValidationError
from django.db import transaction

from evals.verdicts import Verdict
from portal.accounts.models import User
from portal.calibration import queries
from portal.calibration.findings import Findings
from portal.calibration.panel import Panel
from portal.calibration.staleness import changes_since
from portal.datasets.queries import inherited_fields, main_dataset
from portal.judges.models import Judge
from portal.rubrics.actions.examples import add_example
from portal.rubrics.actions.versions import lock_rubric, request_review, revise_rubric
from portal.rubrics.models import Example, Version
from portal.runs.actions import score_transcripts
from portal.runs.models import Purpose, Run
from portal.transcripts.models import Transcript
from portal.ui.templatetags.ui import counted


def start_calibration(*, version: Version, judge: Judge | None, repeats: int, by: User) -> Run:
    project = version.rubric.project
    if not (ids := Panel(version.rubric).labelled):
        raise ValidationError("There are no labels to compare the judge with yet.")
    if queries.questions_in_doubt(version):
        raise ValidationError("First say whether the labels still hold for this wording.")
    return score_transcripts(
        project=project,
        ids=ids,
        purpose=Purpose.CALIBRATION,
        subject=counted(len(ids), "labelled conversation"),
        versions=[version],
        judge=judge,
        repeats=repeats if version.definition.needs_judge else 1,
        inherited_fields=inherited_fields(project, main_dataset(project, ids)),
        by=by,
    )


@transaction.atomic
def adopt_mark(*, findings: Findings, mark: float, by: User) -> Version:
    """Propose a version with the recommended pass mark, which is the one that the person saw."""
    rubric, run = findings.version.rubric, findings.run
    lock_rubric(rubric)
    if changes_since(run, rubric.latest, run.judge) or queries.questions_in_doubt(rubric.latest):
        raise ValidationError("This calibration is stale. Calibrate the latest version first.")
    if not findings.recommendation or findings.recommendation.mark != mark:
        raise ValidationError("The labels have changed meanwhile, and so has the recommendation.")
    version = revise_rubric(
        rubric=rubric,
        definition=rubric.latest.definition.model_copy(update={"threshold": mark}),
        note=f"The pass mark that calibration {run.pk} recommends.",
        by=by,
    )
    request_review(version=version)
    return version


def make_example(*, findings: Findings, transcript: Transcript) -> Example:
    """With the verdict and the turns that people gave it."""
    verdict = findings.panel.verdicts.get(transcript.pk)
    if verdict not in (Verdict.PASS, Verdict.FAIL):
        raise ValidationError("People have not agreed that this passes or fails.")
    return add_example(
        rubric=findings.version.rubric,
        transcript=transcript,
        expect=verdict,
        evidence_turns=sorted(findings.panel.marked_turns.get(transcript.pk, ())),
        note=f"{transcript}: the judge differed from people in calibration {findings.run.pk}.",
    )
