"""Whether a rubric tells its passing examples from its counterexamples."""

from collections.abc import Sequence
from dataclasses import dataclass

ALIKE = 0.1  # Less than one step of a judge's scale of ten.


@dataclass(frozen=True)
class Separation:
    passes: Sequence[float]  # Every score of every example that must pass,
    fails: Sequence[float]  # and of every one that must fail.

    def __bool__(self) -> bool:
        return bool(self.passes and self.fails)

    @property
    def margin(self) -> float:
        """From the best counterexample up to the worst passing example. Negative on overlap."""
        return round(min(self.passes) - max(self.fails), 6)

    @property
    def midpoint(self) -> float:
        return (min(self.passes) + max(self.fails)) / 2

    @property
    def is_flat(self) -> bool:
        scores = [*self.passes, *self.fails]
        return round(max(scores) - min(scores), 6) < ALIKE
