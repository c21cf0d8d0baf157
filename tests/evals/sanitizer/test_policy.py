import pytest
from pydantic import ValidationError

from evals.sanitizer.outcome import Refusal
from evals.sanitizer.placeholders import Kind
from evals.sanitizer.policy import Policy, Remembered, fingerprint


def test_a_kind_that_is_switched_off_stays_and_the_others_go(clean):
    text = "order 48213990, phone 4155550136, ann@example.org"
    assert clean(text, kinds=set(Kind) - {Kind.ORDER, Kind.PHONE}) == [
        "order 48213990, phone 4155550136, <EMAIL_1>"
    ]


def test_a_projects_own_patterns_and_terms_go_whatever_the_kinds(clean):
    policy = {"kinds": set(), "patterns": [r"\bZX\d\d\b"], "always_remove": ["Blue Heron"]}
    assert clean("ZX12 is for blue-heron, ZX13 is not", **policy) == [
        "<CUSTOM_1> is for <CUSTOM_2>, <CUSTOM_3> is not"
    ]


def test_a_pattern_never_eats_a_placeholder(clean):
    assert clean("<ORDER_12> and 12", patterns=[r"\d+"]) == ["<ORDER_12> and <CUSTOM_1>"]


def test_a_kept_term_stays_but_opens_no_hole_in_an_email_address(clean):
    text = "Hi Amelia, write to amelia@example.org or help@example.org"
    assert clean(text, always_keep=["Amelia", "help@example.org"]) == [
        "Hi Amelia, write to <EMAIL_1> or help@example.org"
    ]


def test_a_remembered_value_goes_even_if_it_is_a_kept_term(clean):
    remembered = Remembered(key=b"k", digests={fingerprint("Blue Heron", b"k"): Kind.PERSON})
    assert clean("ask BLUE HERON", remembered=remembered, always_keep=["blue heron"]) == [
        "ask <PERSON_1>"
    ]


def test_a_pattern_that_runs_out_of_time_refuses_only_that_conversation(sanitizer, chat):
    raws = [chat("a" * 60 + "!"), chat("fine")]
    slow, fine = sanitizer.sanitize(raws, Policy(patterns=["x", r"(a|aa)+$"]))
    assert slow == Refusal(cause="The policy's pattern 2 took too long. Simplify it.")
    assert fine.conversation.turns[0].content == "fine"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"patterns": ["("]}, "not a valid regular expression"),
        ({"patterns": ["a*"]}, "matches empty text"),
        ({"patterns": ["(a{999}){999}"]}, "repeat counts"),
        ({"always_remove": ["--"]}, "at least one letter"),
        ({"always_remove": ["<PERSON_1> x"]}, "holds a placeholder"),
    ],
)
def test_an_unusable_policy_is_refused_with_its_cause(fields, message):
    with pytest.raises(ValidationError, match=message):
        Policy(**fields)
