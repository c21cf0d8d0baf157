"""What stands between a rubric and a pass mark that can be trusted."""

from enum import StrEnum
from statistics import median

from evals.statistics.separation import ALIKE
from evals.statistics.thresholds import SKIPPED, Sample
from evals.verdicts import Verdict

HIGH = 0.7
MOST_FLIPPING = 0.1
LEAST_INDEX = 0.8  # Youden's: the share of bad cases caught, less the share of good ones flagged.


class Diagnosis(StrEnum):
    NOT_SETTLED = "not_settled"  # People disagree.
    TOO_FEW = "too_few"
    SKIPS = "skips"  # The judge finds bad cases not applicable.
    ALL_HIGH = "all_high"
    NO_SIGNAL = "no_signal"
    UNSTABLE = "unstable"
    OVERLAP = "overlap"
    SEPARATED = "separated"

    @property
    def allows_a_mark(self) -> bool:
        return self in (Diagnosis.UNSTABLE, Diagnosis.OVERLAP, Diagnosis.SEPARATED)


def diagnose(sample: Sample, *, people_disagree: bool, fixed_mark: float | None) -> Diagnosis:
    """`fixed_mark` is for a rubric whose pass mark cannot be chosen."""
    if people_disagree:
        return Diagnosis.NOT_SETTLED
    if sample.lacking(Verdict.FAIL) or sample.lacking(Verdict.PASS):
        return Diagnosis.TOO_FEW
    bad, good = (median(case.score for case in cases) for cases in (sample.bad, sample.good))
    if bad == SKIPPED:
        return Diagnosis.SKIPS
    if min(bad, good) >= HIGH and round(good - bad, 6) <= ALIKE:
        return Diagnosis.ALL_HIGH
    mark = fixed_mark or sample.tuning.best_mark
    if not mark or not (performance := sample.at(mark)).beats_chance:
        return Diagnosis.NO_SIGNAL
    if sum(case.flips(mark) for case in sample.cases) > MOST_FLIPPING * len(sample.cases):
        return Diagnosis.UNSTABLE
    index = round(performance.catches.value - performance.wrong_flags.value, 6)
    return Diagnosis.SEPARATED if index >= LEAST_INDEX else Diagnosis.OVERLAP
