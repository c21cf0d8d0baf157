"""How far raters agree beyond chance: Krippendorff's alpha, and Cohen's kappa for each pair."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

RELIABLE = 0.667  # Krippendorff's least for even a tentative conclusion.

Unit = Mapping[Hashable, str]  # What each rater said of one thing.


@dataclass(frozen=True)
class Pair:
    raters: tuple[Hashable, Hashable]
    shared: int
    alike: int
    kappa: float | None  # None if both always gave one and the same value.


@dataclass(frozen=True)
class Agreement:
    """A figure is None when it is unknown: nothing was rated twice, or only one value was used."""

    units: Collection[Unit]
    scale: Sequence[str] = ()  # The values in order, if they have one.

    @cached_property
    def compared(self) -> list[Unit]:
        return [unit for unit in self.units if len(unit) > 1]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(value for unit in self.compared for value in unit.values())

    @property
    def is_ordered(self) -> bool:
        return bool(self.scale) and self.counts.keys() <= set(self.scale)

    @cached_property
    def nominal(self) -> float | None:
        return self._alpha(1 - np.eye(len(self._values)))

    @cached_property
    def ordinal(self) -> float | None:
        if not self.is_ordered:
            return None
        totals = self._coincidences.sum(axis=0)
        ranks = totals.cumsum() - totals / 2
        return self._alpha(np.subtract.outer(ranks, ranks) ** 2)

    @property
    def alpha(self) -> float | None:
        return self.ordinal if self.is_ordered else self.nominal

    @property
    def is_low(self) -> bool:
        return self.alpha is not None and self.alpha < RELIABLE

    def pairs(self, *, most_raters: int) -> list[Pair]:
        """Among the raters who rated most. Pairs that share the most come first."""
        busy = Counter(rater for unit in self.compared for rater in unit).most_common(most_raters)
        tables = defaultdict[tuple[Hashable, Hashable], Counter[tuple[str, str]]](Counter)
        for unit in self.compared:
            for one, other in combinations([rater for rater, _ in busy if rater in unit], 2):
                tables[one, other][unit[one], unit[other]] += 1
        return sorted(map(_pair, tables, tables.values()), key=lambda pair: -pair.shared)

    @cached_property
    def _values(self) -> list[str]:
        return sorted(self.counts, key=self.scale.index if self.is_ordered else str)

    @cached_property
    def _coincidences(self) -> NDArray[np.float64]:
        column = {value: index for index, value in enumerate(self._values)}
        tallies = np.zeros((len(self.compared), len(column)))
        for row, unit in zip(tallies, self.compared, strict=True):
            for value, count in Counter(unit.values()).items():
                row[column[value]] = count
        weighted = tallies / (tallies.sum(axis=1, keepdims=True) - 1)
        return np.asarray(weighted.T @ tallies - np.diag(weighted.sum(axis=0)))

    def _alpha(self, distances: NDArray[np.float64]) -> float | None:
        if len(self._values) < 2:
            return None
        totals = self._coincidences.sum(axis=0)
        expected = np.outer(totals, totals) / (totals.sum() - 1)
        return float(1 - (self._coincidences * distances).sum() / (expected * distances).sum())


def _pair(raters: tuple[Hashable, Hashable], table: Counter[tuple[str, str]]) -> Pair:
    firsts, seconds = (Counter(values) for values in zip(*table.elements(), strict=True))
    shared, alike = table.total(), sum(table[value, value] for value in firsts)
    by_chance = sum(firsts[value] * seconds[value] for value in firsts) / shared
    kappa = (alike - by_chance) / (shared - by_chance) if by_chance < shared else None
    return Pair(raters, shared, alike, kappa)
