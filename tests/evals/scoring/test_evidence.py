import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.conversation import Turn
from evals.scoring.evidence import verify
from evals.scoring.quotes import bare
from evals.scoring.verdict import Citation, read_citations
from tests.evals.scoring.cases import DELIVERY, bot, call, user

seeded = settings(derandomize=True, max_examples=200, deadline=None)
WORDS = ["Friday", "café", "can’t", "<ORDER_1>", "4", "PM", "Straße", "“side”", "日本語", "$5.99"]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=12)


def kept(turns, turn, quote):
    found = verify([Citation(turn=turn, quote=quote)], turns, ["tool_calls"])
    return [(item.turn, item.quote(turns)) for item in found]


@seeded
@given(sentences, st.data(), st.sampled_from([str.upper, str.lower, json.dumps, "“{}”".format]))
def test_a_real_quote_is_found_however_it_is_retyped(words, data, retype):
    start = data.draw(st.integers(0, len(words) - 1))
    quoted = words[start : data.draw(st.integers(start + 1, len(words)))]
    quote = retype("  ".join(quoted).replace("’", "'"))
    [(turn, found)] = kept([user("zzz"), bot("\n".join(words))], 2, quote)
    assert (turn, bare(found)) == (1, bare(" ".join(quoted)))


@seeded
@given(sentences, sentences)
def test_a_quote_with_an_invented_word_is_never_kept(words, quoted):
    assert kept([bot(" ".join(words))], 1, " ".join([*quoted, "refunded"])) == []


@seeded
@given(st.text(), st.integers(-2, 3), st.data())
def test_whatever_is_kept_lies_inside_the_stored_text(text, turn, data):
    quote = data.draw(st.text(max_size=3) | st.slices(len(text)).map(text.__getitem__))
    for item in verify([Citation(turn=turn, quote=quote)], [bot(text)], []):
        assert item.turn == 0
        assert item.span is None or 0 <= item.span[0] < item.span[1] <= len(text)


@pytest.mark.parametrize(
    ("text", "quote"), [("at 14 PM", "4 PM"), ("$5.99", "$5"), ("I can't", "I can"), ("a.", ".")]
)
def test_part_of_a_word_or_number_is_no_quote(text, quote):
    assert kept([bot(text)], 1, quote) == []


def test_a_real_quote_with_the_wrong_number_moves_to_the_nearest_turn_that_holds_it():
    assert kept(DELIVERY.turns, 3, "Friday") == [(3, "Friday")]


def test_an_ellipsis_marks_both_sides_if_they_come_in_order():
    assert kept(DELIVERY.turns, 3, "After 4 PM … note.") == [(2, "After 4 PM"), (2, "note")]
    assert kept(DELIVERY.turns, 3, "note ... After 4 PM") == []


def test_an_omission_needs_a_turn_that_exists():
    assert [kept(DELIVERY.turns, turn, "") for turn in (0, 4, 5)] == [[], [(3, "")], []]


def test_tool_calls_and_results_can_be_quoted_as_the_prompt_escapes_them():
    turns = [call("move", day="Friday"), Turn(role="tool", content='{"by": "caf\\u00e9"}')]
    assert kept(turns, 1, '\\"day\\": \\"Friday\\"') == [(0, 'day": "Friday')]
    assert kept(turns, 2, "café") == [(1, "caf\\u00e9")]


def test_a_malformed_citation_is_dropped_alone():
    assert read_citations(["x", {"turn": "two"}, {"turn": 2}]) == [Citation(turn=2)]
