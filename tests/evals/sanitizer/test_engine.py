import json
import logging
import re
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.conversation import RawConversation
from evals.sanitizer import engine
from evals.sanitizer.model.tagger import Tagger
from evals.sanitizer.outcome import Refusal, Sanitized
from evals.sanitizer.policy import Policy

CASES = Path(__file__).with_name("cases.txt").read_text(encoding="utf-8")
PIECES = sorted(set(re.split("[⟦⟧⏎\n]| // ", CASES)) | {"<PERSON_1>", "\u200b", "%40", "\\n"})
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=6).map("".join)
CHATS = st.lists(TEXTS, min_size=1, max_size=4)
JSON = st.recursive(
    TEXTS | st.integers() | st.none(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["name", "pin", "id", "address"]) | TEXTS, inner, max_size=3
        )
    ),
    max_leaves=5,
)
seeded = settings(derandomize=True, deadline=None, max_examples=80, database=None)


@seeded
@given(CHATS, JSON)
def test_sanitizing_twice_changes_nothing(outcome, chat, texts, value):
    once = outcome(chat(*texts, metadata={"m": value})).conversation
    assert outcome(RawConversation(**dict(once))).conversation == once


@seeded
@given(JSON)
def test_json_stays_json_of_the_same_type(clean, value):
    (text,) = clean(f"T: {json.dumps([value])}")
    (cleaned,) = json.loads(text)
    assert type(cleaned) is type(value) or (type(value), type(cleaned)) == (int, str)


@settings(seeded, max_examples=20)
@given(st.lists(CHATS, min_size=2, max_size=4))
def test_the_outcome_is_the_same_whatever_is_batched_with_it(sanitizer, outcome, chat, chats):
    raws = [chat(*texts) for texts in chats]
    assert sanitizer.sanitize(raws, Policy()) == [outcome(raw) for raw in raws]


@pytest.mark.parametrize(
    "unit", [".", "a", "1", "a.", "1-", "a@", "a at ", "password=", "://a:", "Mr ", "[", "王"]
)
def test_a_long_repetitive_text_is_sanitized_within_its_deadline(outcome, chat, unit):
    assert isinstance(outcome(chat(unit * (20_000 // len(unit)))), Sanitized)


def test_a_conversation_past_the_limit_is_refused_with_the_limit(outcome, chat):
    assert "2,000,000 characters" in outcome(chat("a" * engine.LONGEST_CONVERSATION)).cause


def test_running_out_of_time_refuses_the_conversation(outcome, chat, monkeypatch):
    monkeypatch.setattr(time, "thread_time", iter(range(0, 10**6, 60)).__next__)
    assert outcome(chat("hello")) == Refusal(cause="Sanitizing took too long.")


def test_a_failing_model_refuses_the_conversation_without_quoting_it(outcome, chat, monkeypatch):
    def fail(self, text):
        raise RuntimeError(text)

    monkeypatch.setattr(Tagger, "tag", fail)
    assert outcome(chat("Then Zorblat left")) == Refusal(cause="Sanitizing failed (RuntimeError).")


def test_nothing_of_the_text_is_logged(clean, caplog):
    with caplog.at_level(logging.DEBUG), caplog.at_level(logging.DEBUG, "presidio-analyzer"):
        assert clean("card 4111 1111 1111 1111") == ["card <CARD_1>"]
    assert not caplog.records


@pytest.mark.parametrize(
    ("text", "is_uncovered"),
    [
        ("Hola, mi pedido no ha llegado todavía y quiero un reembolso.", True),
        ("Ich möchte meine Bestellung bitte stornieren.", True),
        ("注文した商品がまだ届きません。", True),
        ("Здравствуйте, где мой заказ?", True),
        ("Merci! Please send it to Łukasz Żółć in Kraków.", False),
        ("thx m8, wheres my pakage lol", False),
    ],
)
def test_a_language_that_the_model_does_not_cover_is_flagged(outcome, chat, text, is_uncovered):
    assert outcome(chat("A: How can I help you today?", text)).uncovered_language is is_uncovered


def test_doubt_grows_with_what_was_left_unexplained(outcome, chat):
    texts = ["Where is my parcel?", "It says 4417 here", "It says 4417, 9023 and AB-1234"]
    none, some, more = (outcome(chat(text)).doubt for text in texts)
    assert 0 == none < some < more < 1
