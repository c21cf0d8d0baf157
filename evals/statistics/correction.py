"""A pass rate with the judge's known errors taken out."""

from dataclasses import dataclass
from math import sqrt

from evals.statistics.rates import Rate, Z, difference_interval


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float]


def corrected_rate(judged: Rate, *, good: Rate, bad: Rate) -> Estimate | None:
    """Rogan and Gladen's estimate, with the interval of Lee et al. (arXiv 2511.21140).

    `good` and `bad` are the judge's pass rates on cases that people passed and failed. There is
    no estimate unless the judge is better than chance, beyond noise.
    """
    if not (judged and good and bad) or difference_interval(bad, good)[0] <= 0:
        return None
    (seen, seen_variance), (top, top_variance), (floor, floor_variance) = (
        _shrunk(judged, Z**2),
        _shrunk(good, 2),
        _shrunk(bad, 2),
    )
    if top <= floor:
        return None
    centre = (seen - floor) / (top - floor)
    variance = seen_variance + (1 - centre) ** 2 * floor_variance + centre**2 * top_variance
    reach = Z * sqrt(variance) / (top - floor)
    centre += 2 * Z**2 * (centre * top_variance - (1 - centre) * floor_variance)
    value = _clipped((judged.value - bad.value) / (good.value - bad.value))
    low, high = _clipped(centre - reach), _clipped(centre + reach)
    return Estimate(value, (min(low, value), max(high, value)))


def _shrunk(rate: Rate, extra_cases: float) -> tuple[float, float]:
    """The share and its variance, after adding some cases of which half pass."""
    cases = rate.cases + extra_cases
    share = (rate.passed + extra_cases / 2) / cases
    return share, share * (1 - share) / cases


def _clipped(share: float) -> float:
    return min(max(share, 0), 1)
