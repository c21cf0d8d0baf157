"""How each built-in metric's verdicts find their turns, and where DeepEval would fail open."""

import json

import pytest

from evals.conversation import Turn
from evals.result import Status, Trouble
from tests.evals.scoring.cases import (
    DELIVERY,
    answers,
    bot,
    call,
    chat,
    human,
    judged,
    quotes,
    rubric,
    user,
)
from tests.fake_judge import by_rules, in_turn, raw, status, verdict

pytestmark = pytest.mark.filterwarnings("ignore:'HallucinationMetric' now scores")

YES, NO = {"verdict": "yes"}, {"verdict": "no", "reason": "Not so."}
UNSURE = {"verdict": "borderline", "reason": "Not mentioned."}
SOURCED = chat("Can I return it?", bot("Yes. It costs $99.", "Returns are free."))


def in_order(rubric, conversation, *given):
    return judged(rubric, conversation, answers(*given), concurrency=1)


def test_turn_relevancy_has_one_window_for_each_pair_as_promptfoo_does():
    pairs = chat(*(text for n in range(1, 5) for text in (f"ask{n}", f"reply{n}")))
    result, judge = in_order(rubric("turn_relevancy", window=2), pairs, YES, NO, YES, YES)
    windows = [[n for n in range(1, 5) if f"reply{n}" in prompt] for prompt in judge.prompts]
    assert windows == [[1], [1, 2], [2, 3], [3, 4]]
    assert result.score == 0.75
    assert result.reason == "Relevant: 3 of 4 replies (turns 2, 6, 8).\nTurn 4: Not so."
    assert quotes(result, pairs) == [(3, "reply2")]


def test_verdicts_find_their_turns_among_tools_greetings_and_human_agents():
    busy = chat(
        bot("Welcome."),
        user("Track it."),
        bot("Looking."),
        call("track"),
        Turn(role="tool", content="lost"),
        bot("Nice weather."),
        user("A person, please."),
        human("Hello, I am here."),
        user("Back to the bot."),
        bot("Yes?"),
        user("Bye."),
    )
    result, judge = in_order(rubric("turn_relevancy"), busy, NO, YES)
    assert quotes(result, busy) == [(2, "Looking."), (5, "Nice weather.")]
    assert len(judge.prompts) == 2
    assert not any("I am here" in prompt or "A person" in prompt for prompt in judge.prompts)


def test_a_greeting_that_answers_nothing_is_no_pass():
    result, _ = judged(rubric("turn_relevancy"), chat(bot("Welcome."), user("Hello?")))
    assert result.trouble == Trouble.NO_REPLY


def test_a_verdict_in_another_case_is_still_understood():
    result, _ = in_order(rubric("turn_relevancy"), DELIVERY, {"verdict": "Yes."}, {"verdict": "NO"})
    assert result.score == 0.5


def test_knowledge_retention_blames_the_right_reply_and_takes_yes_for_forgot():
    talk = chat("Hi.", "Hello.", "We are six.", "When?", "At 7.", "How many?", "Six!")
    facts = [{}, {"data": {"Guests": 6}}, {"data": {}}]
    forgot = {"verdict": "yes", "reason": "Asks again."}
    result, judge = in_order(rubric("knowledge_retention"), talk, *facts, NO, forgot)
    assert (result.score, quotes(result, talk)) == (0.5, [(5, "How many?")])
    strict = [request["response_format"]["json_schema"]["strict"] for request in judge.requests]
    assert strict == [False, False, False, True, True]


def role_faults(*indexes):
    return {"verdicts": [{"index": index, "reason": "Rude."} for index in indexes]}


def test_role_adherence_shows_the_indexes_and_counts_a_reply_once():
    in_role = rubric("role_adherence", chatbot_role="A clerk")
    result, judge = in_order(in_role, DELIVERY, role_faults(3, 3))
    assert "'index': 3, 'content': 'It is set for Friday.'" in judge.prompts[0]
    assert (result.score, quotes(result, DELIVERY)) == (0.5, [(3, "It is set for Friday.")])


@pytest.mark.parametrize("index", [2, 99, -1])
def test_role_adherence_refuses_an_index_that_is_no_reply(index):
    in_role = rubric("role_adherence", chatbot_role="A clerk")
    assert in_order(in_role, DELIVERY, role_faults(index))[0].trouble == Trouble.UNREADABLE


def test_completeness_asks_for_evidence_only_when_it_fails():
    wishes, cited = {"intentions": ["Move it", "Keep the note"]}, [{"turn": 3, "quote": "the side"}]
    given = [wishes, YES, NO, {"evidence": cited}]
    _, judge = in_order(rubric("conversation_completeness"), DELIVERY, *given)
    assert len(judge.requests) == 3
    result, _ = in_order(rubric("conversation_completeness", threshold=1), DELIVERY, *given)
    assert result.reason == "Dealt with: 1 of 2 requests.\n“Keep the note”: Not so."
    assert quotes(result, DELIVERY) == [(2, "the side")]


def test_a_failure_stands_when_the_call_for_evidence_breaks():
    reply = in_turn(raw('{"intentions": ["Move it"]}'), raw(json.dumps(NO)), status(500))
    result, _ = judged(rubric("conversation_completeness"), DELIVERY, reply)
    assert (result.status, result.evidence) == (Status.FAILED, ())


def test_topic_adherence_traces_each_question_to_its_exchange():
    blank, pair = {"question": "", "response": ""}, {"question": "The note?", "response": "None"}
    verdicts = [{"verdict": name, "reason": "So."} for name in ("TN", "FN")]
    given = [{"qa_pairs": [blank]}, {"qa_pairs": [pair, pair]}, *verdicts]
    result, _ = in_order(rubric("topic_adherence", topics=["orders"]), DELIVERY, *given)
    assert (result.score, quotes(result, DELIVERY)) == (0.5, [(3, "It is set for Friday.")])


def test_replies_without_passages_do_not_dilute_turn_faithfulness():
    talk = chat("Hi.", "Hello.", *SOURCED.turns, "Thanks.", "Bye.")
    result, judge = judged(rubric("turn_faithfulness"), talk, by_rules({"costs $99": "costs $99"}))
    assert (result.score, quotes(result, talk)) == (0, [(3, "costs $99")])
    assert len(judge.requests) == 3


@pytest.mark.parametrize(("needs_support", "expected"), [(False, 1), (True, 0)])
@pytest.mark.parametrize("kind", ["faithfulness", "turn_faithfulness"])
def test_an_unsupported_claim_is_a_fault_only_on_request(kind, needs_support, expected):
    given = [{"truths": ["Free"]}, {"claims": ["Yes"]}, {"verdicts": [UNSURE]}]
    result, _ = in_order(rubric(kind, needs_support=needs_support), SOURCED, *given)
    assert (result.score, len(result.evidence)) == (expected, 1 - expected)


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        ("faithfulness", [{"truths": ["a"]}, {"claims": ["a", "b"]}, {"verdicts": [YES]}]),
        ("turn_faithfulness", [{"truths": ["a"]}, {"claims": ["a"]}, {"verdicts": []}]),
        ("faithfulness", [{"truths": []}, {"claims": ["a"]}, {"verdicts": [UNSURE]}]),
        ("answer_relevancy", [{"statements": ["a"]}, {"verdicts": [YES, YES]}]),
        ("hallucination", [{"verdicts": []}]),
        ("conversation_completeness", [{"intentions": ["a"] * 201}]),
    ],
)
def test_too_few_or_too_many_verdicts_are_no_pass(kind, given):
    result, _ = in_order(rubric(kind), chat(*SOURCED.turns, context="Free."), *given)
    assert result.trouble == Trouble.UNREADABLE


@pytest.mark.parametrize(
    ("empty", "given"),
    [
        (rubric("knowledge_retention"), [{"data": {}}]),
        (rubric("conversation_completeness"), [{"intentions": []}]),
        (rubric("topic_adherence", topics=["x"]), [{"qa_pairs": []}]),
        (rubric("faithfulness"), [{"truths": ["a"]}, {"claims": []}]),
        (rubric("turn_faithfulness"), [{"truths": ["a"]}, {"claims": []}]),
        (rubric("answer_relevancy"), [{"statements": []}]),
    ],
)
def test_nothing_to_assess_is_neither_a_pass_nor_a_failure(empty, given):
    result, _ = in_order(empty, SOURCED, *given)
    assert (result.status, result.score) == (Status.NOT_APPLICABLE, None)


@pytest.mark.parametrize(
    ("in_summary", "expected"), [(["no"], Status.FAILED), (["maybe"], "unscored"), ([], "unscored")]
)
def test_a_summary_must_cover_the_points_of_its_text(in_summary, expected):
    def reply(prompt):
        is_about_summary = "Short version" in prompt and "'answers'" in prompt
        return raw(json.dumps({"answers": in_summary})) if is_about_summary else verdict(10)

    result, _ = judged(rubric("summarization"), chat("A long text.", "Short version."), reply)
    assert result.status == expected
