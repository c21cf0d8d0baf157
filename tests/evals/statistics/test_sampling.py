from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from evals.statistics.sampling import draw_sample


@settings(derandomize=True)
@given(st.dictionaries(st.integers(), st.sampled_from("abcd"), min_size=1), st.integers(1, 30))
def test_each_stratum_gets_its_share_to_within_one(strata, size):
    drawn = draw_sample(strata, size=size, seed=1)

    assert len(set(drawn)) == len(drawn) == min(size, len(strata))
    got = Counter(strata[member] for member in drawn)
    for stratum, count in Counter(strata.values()).items():
        assert abs(got[stratum] - count * len(drawn) / len(strata)) < 1


def test_a_seed_draws_the_same_sample_whatever_the_order_given():
    strata = {member: str(member % 3) for member in range(100)}
    backwards = dict(reversed(strata.items()))

    assert draw_sample(strata, size=10, seed=7) == draw_sample(backwards, size=10, seed=7)
    assert draw_sample(strata, size=10, seed=7) != draw_sample(strata, size=10, seed=8)


def test_a_member_of_a_tiny_stratum_is_as_likely_to_be_drawn_as_any():
    strata = dict.fromkeys(range(19), "common") | {19: "rare"}

    drawn = Counter(m for seed in range(2000) for m in draw_sample(strata, size=5, seed=seed))

    assert all(430 < drawn[member] < 570 for member in strata)
