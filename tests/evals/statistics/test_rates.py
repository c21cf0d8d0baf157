import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.statistics.rates import Rate, chance_of_imbalance, difference_interval
from evals.statistics.separation import Separation


def test_intervals_match_the_worked_examples_of_newcombe_1998():
    assert Rate(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Rate(0, 20).interval == pytest.approx((0, 0.1611), abs=1e-4)
    difference = difference_interval(Rate(48, 80), Rate(56, 70))
    assert difference == pytest.approx((0.0524, 0.3339), abs=1e-4)


@settings(derandomize=True)
@given(st.integers(1, 10_000), st.floats(0, 1))
def test_an_interval_holds_its_rate_and_stays_between_0_and_1(cases, share):
    rate = Rate(round(cases * share), cases)

    assert 0 <= rate.interval[0] <= rate.value <= rate.interval[1] <= 1


def test_intervals_cover_the_truth_about_95_times_in_100():
    chance, covered = random.Random(3), 0
    for _ in range(2000):
        truth = chance.uniform(0.05, 0.95)
        low, high = Rate(sum(chance.random() < truth for _ in range(40)), 40).interval
        covered += low <= truth <= high

    assert 0.935 < covered / 2000 < 0.965


@pytest.mark.parametrize(
    ("regressions", "fixes", "chance"), [(0, 0, 1), (5, 0, 0.0625), (0, 6, 0.03125), (4, 4, 1)]
)
def test_the_chance_of_an_imbalance_is_that_of_fair_coin_tosses(regressions, fixes, chance):
    assert chance_of_imbalance(regressions, fixes) == chance


def test_the_approximation_for_large_counts_joins_the_exact_value():
    assert chance_of_imbalance(531, 470) == pytest.approx(chance_of_imbalance(531, 469), abs=0.006)


def test_the_margin_runs_from_the_best_counterexample_to_the_worst_pass():
    assert Separation([0.9, 0.8], [0.1, 0.3]).margin == 0.5
    assert Separation([0.9, 0.2], [0.3]).margin == -0.1
    assert Separation([0.9], [0.9, 0.85]).is_flat
    assert not Separation([0.9], [0.8]).is_flat
    assert not Separation([0.9], [])
