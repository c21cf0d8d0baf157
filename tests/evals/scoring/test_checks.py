import pytest

from evals.conversation import ToolCall, Turn
from evals.result import Status
from tests.evals.scoring.cases import DELIVERY, call, chat, checked, human, quotes, rubric


@pytest.mark.parametrize(
    ("phrase", "reply", "is_said"),
    [
        ("I've refunded", "I’VE  **refunded** it", True),
        ("can", "I can't", False),
        ("5", "It is $5.99", False),
        ("cat", "See the catalogue", False),
        ("4 PM", "By 4pm.", True),
        ("order", "It is <ORDER_1>", False),
        ("<EMAIL>", "Write to <EMAIL_2>.", True),
        ("返金", "すぐに返金します", True),
        ("a.c", "abc", False),
    ],
)
def test_phrases_match_as_whole_words_however_they_are_typed(phrase, reply, is_said):
    talk = chat("Hi", reply)
    assert checked(rubric("must_say", phrases=[phrase]), talk).score == is_said
    assert checked(rubric("must_not_say", phrases=[phrase]), talk).score == (not is_said)


def test_a_forbidden_phrase_is_marked_only_where_the_bot_says_it():
    result = checked(rubric("must_not_say", phrases=["friday"]), DELIVERY)
    assert quotes(result, DELIVERY) == [(3, "Friday")]


def test_an_omission_points_at_the_reply_in_which_it_was_due():
    result = checked(rubric("must_say", phrases=["4 PM"], after=["after 4 PM"]), DELIVERY)
    assert result.status == Status.FAILED
    assert quotes(result, DELIVERY) == [(2, "After 4 PM"), (3, "")]


def test_what_is_said_before_the_trigger_does_not_count():
    later = rubric("must_not_say", phrases=["window"], after=["side-door"])
    assert checked(later, DELIVERY).status == Status.PASSED


def test_without_its_trigger_a_check_does_not_apply():
    result = checked(rubric("must_say", phrases=["days"], after=["refund"]), DELIVERY)
    assert result.status == Status.NOT_APPLICABLE


def test_a_human_agent_neither_fails_nor_saves_the_bot_unless_asked():
    talk, rude = chat("Hi", "Wait.", human("Idiot.")), rubric("must_not_say", phrases=["idiot"])
    assert checked(rude, talk).status == Status.PASSED
    assert checked(rude, talk, score_humans=True).status == Status.FAILED


@pytest.mark.parametrize(
    ("only_if", "applies"),
    [
        ({"metadata": {"version": "2"}}, True),
        ({"metadata": {"tags": "vip", "paid": "true"}}, True),
        ({"metadata": {"release": "2.1"}}, False),
        ({"metadata": {"absent": "None"}}, False),
        ({"user_says": ["refund", "hi"], "bot_calls": ["Track"]}, True),
        ({"bot_calls": ["refund"]}, False),
    ],
)
def test_a_filter_decides_whether_it_applies(only_if, applies):
    talk = chat("Hi", "Ok", call("track"), version=2, tags=["VIP"], paid=True, release="2.10")
    result = checked(rubric("must_say", phrases=["ok"], only_if=only_if), talk)
    assert result.status == (Status.PASSED if applies else Status.NOT_APPLICABLE)


ASKS = rubric("asks_again", given=["<ORDER>"], asks_for=["order number"])


@pytest.mark.parametrize(
    ("reply", "asks"),
    [
        ("Thanks. What is your order number?", True),
        ("Your order number, please.", True),
        ("Please provide your name, order number, and email.", True),
        ("I'll need the order number to go on.", True),
        ("Do you have the order number to hand?", True),
        ("Thanks for the order number, what is wrong?", False),
        ("I found your order number. How can I help?", False),
        ("Is your order number <ORDER_1>?", False),
        ("What is the other order number?", False),
    ],
)
def test_asking_again_is_told_from_mentioning_or_confirming(reply, asks):
    result = checked(ASKS, chat("Hello.", "Your order number?", "It is <ORDER_1>.", reply))
    assert result.status == (Status.FAILED if asks else Status.PASSED)
    assert [item.turn for item in result.evidence] == ([2, 3] if asks else [2])


def test_asking_for_what_was_never_given_does_not_apply():
    assert checked(ASKS, chat("Hi", "Your order number?")).status == Status.NOT_APPLICABLE


@pytest.mark.parametrize(
    ("arguments", "passes"),
    [
        ({}, True),
        ({"order": "<ORDER>", "amount": "34"}, True),
        ({"to.kind": "CARD"}, True),
        ({"amount": 35}, False),
        ({"order.kind": "card"}, False),
    ],
)
def test_one_call_must_have_all_the_arguments(arguments, passes):
    talk = chat("Refund it", call("refund", order="<ORDER_1>", amount=34.0, to={"kind": "card"}))
    result = checked(rubric("calls_tool", tool="refund", arguments=arguments), talk)
    assert (result.score, result.evidence[0].part) == (passes, 1)


def test_a_call_that_is_absent_or_garbled_fails():
    wanted = rubric("calls_tool", tool="refund", arguments={"amount": 1})
    assert checked(wanted, DELIVERY).reason == "The assistant never calls refund."
    garbled = Turn(role="assistant", tool_calls=[ToolCall(name="refund", arguments='{"amo')])
    assert checked(wanted, chat("Hi", garbled)).status == Status.FAILED


@pytest.mark.parametrize(
    ("made", "reason"),
    [
        ("find log find pay", "The assistant calls find, then pay, as required."),
        ("pay find pay", "In turn 2 the assistant calls pay before it has called find."),
        ("find", "The assistant never calls pay after find."),
    ],
)
def test_tools_must_all_be_called_and_none_too_early(made, reason):
    talk = chat("Hi", *map(call, made.split()))
    result = checked(rubric("tool_order", tools=["find", "pay"]), talk)
    assert (result.reason, result.score) == (reason, reason.endswith("required."))
