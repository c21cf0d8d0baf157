"""A run's pass rate with the errors that a calibration found taken out."""

from collections.abc import Iterable
from dataclasses import dataclass

from evals.statistics.correction import Estimate, corrected_rate
from evals.statistics.groups import GroupedRate, grouped_rate
from evals.statistics.thresholds import SKIPPED, Case
from portal.calibration import queries
from portal.calibration.findings import Findings
from portal.calibration.panel import Panel
from portal.runs.models import Purpose, Run
from portal.runs.reports import Report


@dataclass(frozen=True)
class Correction:
    calibration: Run
    labelled: int
    estimate: Estimate | None  # None if the judge is not shown to be better than chance.


def correction_of(report: Report) -> Correction | None:
    """Only from settled labels on a random sample, by a calibration that is current for the run."""
    run, version = report.run, report.version
    if run.purpose not in (Purpose.DATASET, Purpose.SAMPLE) or not report.rate:
        return None
    calibration = queries.current_calibration(version, run.judge)
    if not calibration or calibration.deepeval_version != run.deepeval_version:
        return None
    findings = Findings(calibration, version, Panel(version.rubric))
    drawn = queries.random_sample_of(version.rubric)
    if not drawn or findings.panel.is_unsettled:
        return None
    good, bad = (
        _passing((case for case in cases if case.id in drawn), findings.mark)
        for cases in (findings.sample.good, findings.sample.bad)
    )
    if not (good and bad):
        return None
    estimate = corrected_rate(report.rate, good=good.effective, bad=bad.effective)
    return Correction(calibration, good.cases + bad.cases, estimate)


def _passing(cases: Iterable[Case], mark: float) -> GroupedRate:
    """As a run counts it: a case passes in part, and what does not apply is left out."""
    scored = ((case.group, [s for s in case.scores if s != SKIPPED]) for case in cases)
    return grouped_rate(
        (group, sum(score >= mark for score in scores) / len(scores))
        for group, scores in scored
        if scores
    )
