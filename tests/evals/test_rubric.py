import pytest
from pydantic import ValidationError

from evals.rubric import KINDS, Band, Filter, GEvalRubric, rubric_adapter


@pytest.mark.parametrize("model", [*KINDS.values(), Filter, Band])
def test_every_field_has_words_for_a_form(model):
    fields = [field for name, field in model.model_fields.items() if name != "kind"]
    assert all(field.title and field.description for field in fields)


def test_a_stored_rubric_without_a_kind_is_conversational_geval():
    assert rubric_adapter.validate_python({"criteria": "x"}) == GEvalRubric(criteria="x")


@pytest.mark.parametrize(
    "ranges", [[(0, 2), (3, 5)], [(0, 5), (5, 10)], [(0, 3), (7, 10)], [(0, 10), (5, 4)]]
)
def test_bands_that_stop_short_overlap_or_leave_a_gap_are_refused(ranges):
    bands = [Band(low=low, high=high, means="x") for low, high in ranges]
    with pytest.raises(ValidationError, match="exactly one band"):
        GEvalRubric(criteria="x", bands=bands)


def test_a_check_lists_the_literals_that_the_sanitizer_could_remove():
    fields = {"tool": "t", "arguments": {"id": 7}, "only_if": {"user_says": "refund"}}
    assert KINDS["calls_tool"](**fields).literals == ("refund", "7")
