import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.rubric_file import RubricFileError
from evals.scripts import files
from evals.scripts.script import Script, TestValues
from tests.fake_bot import SCRIPT

KNOWN = TestValues(
    values={"order_1": "A-10023", "<PERSON_1>": "Sam Lee", "EMAIL_1": "sam@shop.example"}
)


@pytest.mark.parametrize(
    ("said", "masked"),
    [
        ("Order a10023, or A 100 23.", "Order <ORDER_1>, or <ORDER_1>."),
        ("Hi SAM, Mr Lee, Sam Lee", "Hi <PERSON_1>, Mr <PERSON_1>, <PERSON_1>"),
        ("Write to Sam@shop.example.", "Write to <EMAIL_1>."),
        ("A-100234, BA-10023, A-10023-7, Samuel, sam@else.example", None),
    ],
)
def test_a_test_value_is_known_in_any_spelling_and_a_near_miss_is_not(said, masked):
    assert KNOWN.mask(said) == (masked or said)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (b"{ORDER_1: K-204817}", b"{}", "Give a test value for <ORDER_1>"),
        (b"never_says", b"never_sais", "Line 11: there is no key never_sais"),
        (b"ORDER_1: K", b"order: K", "after its placeholder"),
        (b"user: And a drink?", b"says: tea", "Line 9: user is missing"),
    ],
)
def test_a_mistake_is_named(old, new, said):
    with pytest.raises(RubricFileError, match=said):
        files.parse(SCRIPT.replace(old, new))


texts = st.text("ab: #-'\"{}é\n", max_size=8).map("x{}x".format)
lines = st.lists(texts.map(lambda text: " ".join(text.split())), max_size=2)


@settings(derandomize=True, max_examples=50)
@given(
    st.lists(
        st.fixed_dictionaries({"user": texts, "says": lines, "judged": lines}),
        min_size=1,
        max_size=3,
    )
)
def test_a_file_reads_back_the_same(turns):
    script = Script(name="no", goal="4:30", values={"PHONE_1": "007"}, turns=turns)
    assert files.parse(files.dump([script]).encode()) == [script]
