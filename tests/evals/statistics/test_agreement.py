import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.statistics.agreement import Agreement

# The worked example of Krippendorff's "Computing Krippendorff's Alpha-Reliability" (2011).
RATERS = ("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
UNITS = [{r: v for r, v in enumerate(unit) if v != "."} for unit in zip(*RATERS, strict=True)]


def test_the_published_example():
    agreement = Agreement(UNITS, "12345")
    assert (agreement.nominal, agreement.ordinal) == pytest.approx((0.743, 0.815), abs=5e-4)


def test_kappa_of_two_raters():
    units = [dict(enumerate(said)) for said in ["yy"] * 20 + ["yn"] * 5 + ["ny"] * 10 + ["nn"] * 15]
    [pair] = Agreement(units).pairs(most_raters=2)
    assert (pair.shared, pair.alike, pair.kappa) == (50, 35, pytest.approx(0.4))


@pytest.mark.parametrize("units", [[], [{0: "a"}, {0: "b"}], [{0: "a", 1: "a"}]])
def test_one_rater_or_one_value_leaves_it_unknown(units):
    assert (Agreement(units).alpha, Agreement(units).is_low) == (None, False)


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.dictionaries(st.integers(0, 3), st.sampled_from("abc")), max_size=12))
def test_neither_the_order_of_units_nor_the_scales_direction_matters(units):
    one = Agreement(units, "abc")
    other = Agreement(random.Random(0).sample(units, len(units)), "cba")
    assert (one.nominal, one.ordinal) == pytest.approx((other.nominal, other.ordinal))
    assert (one.alpha or 0) <= 1
