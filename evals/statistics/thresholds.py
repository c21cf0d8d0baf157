"""A judge's scores beside people's verdicts: what a pass mark catches, and which one to choose."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import inf
from statistics import median_low

from evals.statistics.groups import GroupedRate, grouped_rate
from evals.statistics.rates import difference_interval
from evals.statistics.separation import ALIKE
from evals.verdicts import Verdict

MARKS = tuple(hundredths / 100 for hundredths in range(1, 101))
SKIPPED = inf  # The judge found the rubric not applicable, so no pass mark flags the case.
LEAST_GROUPS = 5  # Of good and of bad cases, in each part.


@dataclass(frozen=True)
class Case:
    id: int
    verdict: Verdict
    scores: Sequence[float]  # One for each repeat.
    group: str
    is_held_back: bool

    @cached_property
    def score(self) -> float:
        """Repeats count once, by their majority. A tie flags."""
        return median_low(self.scores)

    def share_flagged(self, mark: float) -> float:
        return sum(score < mark for score in self.scores) / len(self.scores)

    def flips(self, mark: float) -> bool:
        return min(self.scores) < mark <= max(self.scores)

    def is_wrong(self, mark: float) -> bool:
        if self.verdict == Verdict.BORDERLINE:
            return False
        return (self.score < mark) != (self.verdict == Verdict.FAIL)

    def is_fit_for_gate(self, mark: float) -> bool:
        """Whether every repeat agrees with people, and would if it scored a step differently."""
        low, high = min(self.scores), max(self.scores)
        if self.verdict == Verdict.PASS:
            return high != SKIPPED and low >= min(round(mark + ALIKE, 6), 1)
        if self.verdict == Verdict.FAIL:
            return high <= max(round(mark - ALIKE, 6), 0)
        return self.verdict == Verdict.NOT_APPLICABLE and low == SKIPPED


@dataclass(frozen=True)
class Performance:
    mark: float
    catches: GroupedRate
    wrong_flags: GroupedRate

    @property
    def missed(self) -> float:
        return self.catches.cases - self.catches.passed

    @property
    def beats_chance(self) -> bool:
        if not (self.catches and self.wrong_flags):
            return False
        return difference_interval(self.wrong_flags, self.catches)[0] > 0


@dataclass(frozen=True)
class Sample:
    cases: Sequence[Case]

    @cached_property
    def bad(self) -> list[Case]:
        return [case for case in self.cases if case.verdict == Verdict.FAIL]

    @cached_property
    def good(self) -> list[Case]:
        return [case for case in self.cases if case.verdict == Verdict.PASS]

    @cached_property
    def tuning(self) -> "Sample":
        return Sample([case for case in self.cases if not case.is_held_back])

    @cached_property
    def held_back(self) -> "Sample":
        return Sample([case for case in self.cases if case.is_held_back])

    def at(self, mark: float) -> Performance:
        catches, wrong_flags = (
            grouped_rate((case.group, case.score < mark) for case in cases)
            for cases in (self.bad, self.good)
        )
        return Performance(mark, catches, wrong_flags)

    def lacking(self, verdict: Verdict) -> int:
        """About how many more unrelated cases it takes. Each has an even chance of either part."""
        fewest = min(
            len({case.group for case in part.cases if case.verdict == verdict})
            for part in (self.tuning, self.held_back)
        )
        return 2 * max(LEAST_GROUPS - fewest, 0)

    @cached_property
    def best_mark(self) -> float | None:
        """The middle of the widest stretch of marks with the best Youden's index, if any helps."""
        if not (self.bad and self.good):
            return None
        stretches = [(index, list(marks)) for index, marks in groupby(MARKS, self._youden)]
        index, marks = max(stretches, key=lambda each: (each[0], len(each[1])))
        return marks[(len(marks) - 1) // 2] if index > 0 else None

    def _youden(self, mark: float) -> float:
        caught, wrongly = (
            sum(case.share_flagged(mark) for case in cases) / len(cases)
            for cases in (self.bad, self.good)
        )
        return round(caught - wrongly, 9)
