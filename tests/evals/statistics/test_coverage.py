"""Seeded simulations in which the truth is known. Each 95% interval must hold it that often."""

import random
from statistics import NormalDist

import pytest

from evals.statistics.correction import corrected_rate
from evals.statistics.groups import grouped_rate, is_held_back, join_related
from evals.statistics.rates import Rate
from evals.statistics.thresholds import Case, Sample
from evals.verdicts import Verdict

SCORES = {Verdict.FAIL: NormalDist(0.35, 0.18), Verdict.PASS: NormalDist(0.72, 0.18)}


def coverage(experiment, times):
    chance = random.Random(7)
    outcomes = [experiment(chance) for _ in range(times)]
    share = sum(low <= truth <= high for (low, high), truth in outcomes) / times
    print(f"{share:.1%}")
    return share


def labelled(chance, size, share_good):
    verdicts = chance.choices(list(SCORES), [1 - share_good, share_good], k=size)
    return Sample(
        [
            Case(n, verdict, [SCORES[verdict].inv_cdf(chance.random())], str(n), n % 2 == 1)
            for n, verdict in enumerate(verdicts)
        ]
    )


@pytest.mark.parametrize(("groups", "most_related"), [(40, 1), (30, 4), (15, 8)])
def test_a_rate_over_related_cases(groups, most_related):
    def experiment(chance):
        shares = [chance.betavariate(1.6, 0.4) for _ in range(groups)]
        outcomes = [
            (str(group), chance.random() < share)
            for group, share in enumerate(shares)
            for _ in range(chance.randint(1, most_related))
        ]
        return grouped_rate(outcomes).interval, 0.8

    assert 0.93 <= coverage(experiment, 2000) <= 0.98


def test_the_held_back_figure_at_a_mark_chosen_on_the_other_half():
    def experiment(chance):
        sample = labelled(chance, 100, 0.5)
        mark = sample.tuning.best_mark
        return sample.held_back.at(mark).catches.interval, SCORES[Verdict.FAIL].cdf(mark)

    assert 0.93 <= coverage(experiment, 400) <= 0.98


@pytest.mark.parametrize(("labels", "results"), [(120, 2000), (300, 100)])
def test_a_corrected_rate_even_where_the_same_labels_chose_the_mark(labels, results):
    def experiment(chance):
        sample = labelled(chance, labels, 0.7)
        mark = sample.tuning.best_mark
        good, bad = (
            Rate(sum(case.score >= mark for case in cases), len(cases))
            for cases in (sample.good, sample.bad)
        )
        passing = 1 - 0.7 * SCORES[Verdict.PASS].cdf(mark) - 0.3 * SCORES[Verdict.FAIL].cdf(mark)
        judged = Rate(sum(chance.random() < passing for _ in range(results)), results)
        return corrected_rate(judged, good=good, bad=bad).interval, 0.7

    assert 0.93 <= coverage(experiment, 300) <= 0.98


def test_relatives_share_a_group_and_groups_are_split_evenly():
    groups = join_related({1: ["a"], 2: ["b", "c"], 3: ["a", "c"], 4: ["d"]})
    assert groups == {1: "a", 2: "a", 3: "a", 4: "d"}
    assert 450 < sum(is_held_back(str(n)) for n in range(1000)) < 550
