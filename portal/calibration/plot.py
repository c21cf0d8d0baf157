"""A calibration as its page draws it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from evals.statistics.thresholds import MARKS, SKIPPED, Performance, Sample
from evals.verdicts import Verdict

STEP = 0.025  # Scores closer than this share a bubble.
SMALLEST, LARGEST = 8, 19
ROWS = {
    Verdict.FAIL: "People failed",
    Verdict.BORDERLINE: "Borderline",
    Verdict.PASS: "People passed",
    Verdict.NOT_APPLICABLE: "Not applicable",
}


@dataclass(frozen=True)
class Bubble:
    score: float
    count: int
    radius: int


@dataclass(frozen=True)
class Row:
    verdict: Verdict
    title: str
    bubbles: list[Bubble]


def rows_of(sample: Sample) -> Iterator[Row]:
    counts = Counter(
        (case.verdict, round(case.score / STEP) * STEP)
        for case in sample.cases
        if case.score != SKIPPED
    )
    most = max(counts.values(), default=1)
    for verdict, title in ROWS.items():
        if bubbles := [
            Bubble(score, n, round(SMALLEST + (LARGEST - SMALLEST) * (n / most) ** 0.5))
            for (said, score), n in counts.most_common()
            if said == verdict
        ]:
            yield Row(verdict, title, bubbles)


@dataclass(frozen=True)
class Reach:
    """Pass marks that all give the same figures, so that the slider needs no request."""

    low: float
    high: float
    performance: Performance
    flipping: int


def reaches_of(sample: Sample) -> Iterator[Reach]:
    scores = sorted({score for case in sample.cases for score in case.scores})
    for _, alike in groupby(MARKS, lambda mark: bisect_left(scores, mark)):
        low, *rest = alike
        flipping = sum(case.flips(low) for case in sample.cases)
        yield Reach(low, max(rest, default=low), sample.at(low), flipping)
