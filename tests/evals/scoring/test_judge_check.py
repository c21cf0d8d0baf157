from evals.scoring import exact_prompt
from evals.scoring.judge_check import JudgeCheck, check_judge, known_cases, tokens_for_check
from tests.evals.scoring.cases import with_client
from tests.fake_judge import FakeJudge, in_turn, knows_the_check, raw, status, verdict


def check(reply, **settings):
    with FakeJudge(reply) as judge:
        return with_client(judge, check_judge, **settings)


def blind_to(text):
    return lambda prompt: verdict(9) if text in prompt else knows_the_check(prompt)


def test_half_of_the_dozen_are_bad_and_one_overflows_ollamas_default_context():
    assert sorted(case.expect for case in known_cases()) == ["fail"] * 6 + ["pass"] * 6
    [long] = (case for case in known_cases() if case.is_long)
    assert len(exact_prompt(long.rubric, long.conversation)) / 4.5 > 4096


def test_a_judge_that_tells_them_apart_passes_within_the_stated_context():
    result = check(knows_the_check, context_tokens=tokens_for_check())
    assert result.passed
    assert "12 of 12" in result.summary
    assert JudgeCheck.model_validate_json(result.model_dump_json()) == result


def test_a_judge_that_scores_everything_alike_fails():
    for score in (0, 9):
        result = check(in_turn(verdict(score)))
        assert not result.passed
        assert result.summary.startswith("This judge cannot tell good conversations from bad")


def test_one_slip_is_forgiven_unless_it_is_the_long_conversation():
    assert check(blind_to("airline shares")).passed
    result = check(blind_to("cheesecake"))
    assert not result.passed
    assert "long" in result.summary


def test_junk_fails_the_check_but_an_outage_decides_nothing():
    junk, outage = check(in_turn(raw("Great!"))), check(in_turn(status(401)))
    assert (junk.passed, junk.is_conclusive) == (False, True)
    assert (outage.passed, outage.is_conclusive) == (False, False)
    assert "refused the API key" in outage.summary
