"""Related conversations are no independent evidence, so they are split and resampled together."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256

from evals.statistics.rates import Rate, Z


def join_related(ties: Mapping[int, Collection[str]]) -> dict[int, str]:
    """Cases that share a tie, directly or through others, get the least of their ties as a name."""
    leaders: dict[str, str] = {}

    def leader_of(tie: str) -> str:
        while (above := leaders.setdefault(tie, tie)) != tie:
            leaders[tie], tie = leaders[above], above
        return tie

    for own in ties.values():
        joined = set(map(leader_of, own))
        leaders.update(dict.fromkeys(joined, min(joined)))
    return {case: leader_of(min(own)) for case, own in ties.items()}


def is_held_back(group: str) -> bool:
    """True for half of all names, so a group keeps its side however many labels follow."""
    return sha256(group.encode()).digest()[0] % 2 == 1


@dataclass(frozen=True)
class GroupedRate(Rate):
    worth: float  # The number of independent cases that would tell as much.

    @property
    def effective(self) -> Rate:
        return Rate(self.value * self.worth, self.worth)  # type: ignore[arg-type]

    @property
    def interval(self) -> tuple[float, float]:
        return self.effective.interval


def grouped_rate(outcomes: Iterable[tuple[str, float]]) -> GroupedRate:
    """From each case's group and outcome. Without relatives its interval is plain Wilson's."""
    groups = defaultdict[str, list[float]](list)
    for group, outcome in outcomes:
        groups[group].append(outcome)
    sums = [(sum(each), len(each)) for each in groups.values()]
    hits, cases = sum(hit for hit, _ in sums), sum(size for _, size in sums)
    if len(sums) in (1, cases):
        return GroupedRate(hits, cases, len(sums))
    # The least that they can be worth: if relatives always fared alike.
    worth = least = cases**2 / sum(size**2 for _, size in sums)
    if 0 < (share := hits / cases) < 1:
        # The jackknife leaves out one whole group at a time.
        shifts = ((hits - hit) / (cases - size) - share for hit, size in sums)
        variance = sum(shift**2 for shift in shifts) * (len(sums) - 1) / len(sums)
        worth = min(share * (1 - share) / variance, cases) if variance else cases
        # Korn and Graubard's allowance for a variance that rests on few groups.
        worth *= (_student(cases - 1) / _student(len(sums) - 1)) ** 2
    return GroupedRate(hits, cases, max(worth, least))


def _student(freedom: int) -> float:
    """The 97.5th percentile of Student's t, by Fisher's expansion."""
    return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
