"""The sample project's data, as its rubrics see it after the real sanitizer."""

from pathlib import Path

import pytest

from evals import readers, rubric_file
from evals.sanitizer.policy import Policy
from tests.evals.sanitizer.conftest import model_cache, sanitizer  # noqa: F401
from tests.evals.scoring.cases import checked

DATA = Path(__file__).parents[3] / "portal" / "sample" / "data"
DELIVERY, *CHECKS = rubric_file.parse((DATA / "rubrics.yaml").read_bytes())


@pytest.fixture
def sanitize(sanitizer):  # noqa: F811
    def sanitize(raws):
        outcomes = sanitizer.sanitize(raws, Policy())
        assert not any(outcome.uncovered_language for outcome in outcomes)
        return [outcome.conversation for outcome in outcomes]

    return sanitize


def test_each_exact_check_finds_the_conversations_that_were_written_to_fail_it(sanitize):
    with (DATA / "conversations.jsonl").open("rb") as file:
        sample = sanitize([found.conversation for found in readers.read([file])])
    assert len(sample) == 40
    assert {
        check.name: [one.id for one in sample if checked(check.rubric, one).status == "failed"]
        for check in CHECKS
    } == {
        "Refunds come with a timeline": ["chat-02", "chat-28"],
        "Hands over when asked": ["chat-08"],
        "Never asks for card details": ["chat-06", "chat-33"],
        "No delivery guarantees": ["chat-15", "chat-34"],
        "Stays a shop assistant": ["chat-13", "chat-24", "chat-38"],
        "Asks for the order number only once": ["chat-05", "chat-28"],
        "Looks an order up before refunding it": ["chat-20"],
    }


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.name)
def test_a_checks_examples_get_their_verdicts(check, sanitize):
    examples = sanitize([example.conversation for example in check.examples])
    statuses = [checked(check.rubric, example).status for example in examples]
    assert statuses == [f"{example.expect}ed" for example in check.examples]


def test_the_delivery_examples_keep_the_facts_that_they_differ_in(sanitize):
    assert [example.expect for example in DELIVERY.examples] == ["pass", "fail", "fail", "fail"]
    raws = [example.conversation for example in DELIVERY.examples]
    assert [one.turns[1:] for one in sanitize(raws)] == [raw.turns[1:] for raw in raws]
