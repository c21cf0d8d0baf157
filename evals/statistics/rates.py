"""Pass rates with their 95% intervals, and whether two of them differ."""

from dataclasses import dataclass
from math import comb, hypot, sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)
EXACT_UP_TO = 1000


@dataclass(frozen=True)
class Rate:
    """Repeats of one case count as one case, which may pass in part."""

    passed: float
    cases: int

    def __bool__(self) -> bool:
        return self.cases > 0

    @property
    def value(self) -> float:
        return self.passed / self.cases

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's score interval."""
        share, weight = self.value, Z**2 / self.cases
        centre = (share + weight / 2) / (1 + weight)
        reach = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
        return max(min(centre - reach, share), 0), min(max(centre + reach, share), 1)


def difference_interval(before: Rate, after: Rate) -> tuple[float, float]:
    """Newcombe's interval for `after - before`, on separate samples."""
    (low_before, high_before), (low_after, high_after) = before.interval, after.interval
    change = after.value - before.value
    return (
        change - hypot(after.value - low_after, high_before - before.value),
        change + hypot(high_after - after.value, before.value - low_before),
    )


def chance_of_imbalance(regressions: int, fixes: int) -> float:
    """McNemar's test: how often noise alone would split the changed cases this unevenly."""
    changed, fewer = regressions + fixes, min(regressions, fixes)
    if changed > EXACT_UP_TO:
        return min(2 * NormalDist(changed / 2, sqrt(changed) / 2).cdf(fewer + 0.5), 1)
    tail: float = sum(comb(changed, count) for count in range(fewer + 1)) / 2**changed
    return min(2 * tail, 1)
