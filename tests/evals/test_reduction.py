from itertools import combinations

import pytest

from evals.conversation import ToolCall, Turn
from evals.reduction import exchanges_of, reduce
from evals.result import Evidence, Result, Status, Trouble

TURNS = [Turn(role=role, content="Words.") for role in ("user", "assistant") * 20]
PASSED = Result(status=Status.PASSED, score=1, reason="Fine.")
UNSCORED = Result(status=Status.UNSCORED, trouble=Trouble.TIMEOUT, reason="No answer.")


def failed_at(cut, turn):
    evidence = (Evidence(turn=cut.index(turn)),)
    return Result(status=Status.FAILED, score=0, reason="Bad.", evidence=evidence)


def test_every_two_exchange_defect_in_40_turns_is_found_in_30_calls_from_its_last_turn_alone():
    for cause, symptom in combinations(range(0, 40, 2), 2):
        calls = []

        def attempt(cut, cause=cause, reply=symptom + 1, calls=calls):
            calls.append(cut)
            return failed_at(cut, reply) if cause in cut else PASSED

        outcome = reduce(TURNS, [symptom + 1], attempt)

        assert outcome.kept == (cause, cause + 1, symptom, symptom + 1)
        assert len(calls) <= 30


def test_a_cut_that_fails_for_other_evidence_is_not_the_same_failure():
    outcome = reduce(TURNS, [8, 21], lambda cut: failed_at(cut, 21 if 2 in cut else 9))
    assert outcome.kept == (2, 3, 8, 9, 20, 21)


@pytest.mark.parametrize(
    ("answers", "is_cut"), [("fpf", True), ("fpp", False), ("uufuf", True), ("upup", False)]
)
def test_two_of_three_verdicts_decide_and_trouble_is_none(answers, is_cut):
    given = iter(answers)

    def attempt(cut):
        answer = next(given, "f")
        return failed_at(cut, 3) if answer == "f" else PASSED if answer == "p" else UNSCORED

    assert reduce(TURNS[:4], [3], attempt).kept == ((2, 3) if is_cut else (0, 1, 2, 3))


def test_a_judge_that_never_answers_cuts_nothing():
    outcome = reduce(TURNS, [3], lambda cut: UNSCORED)
    assert (outcome.kept, "no verdict" in outcome.problem) == (None, True)


def test_a_tool_call_stays_with_its_result_even_if_the_user_speaks_between():
    call = Turn(role="assistant", content="", tool_calls=(ToolCall(id="1", name="find"),))
    answer = Turn(role="tool", content="{}", tool_call_id="1")
    turns = [TURNS[0], call, TURNS[0], answer, TURNS[1], *TURNS[:2]]
    assert exchanges_of(turns) == [range(5), range(5, 7)]
